package com.alibaba.datax.plugin.writer.milvuswriter.client;

import io.milvus.grpc.Status;
import io.milvus.shaded.io.grpc.CallOptions;
import io.milvus.shaded.io.grpc.Channel;
import io.milvus.shaded.io.grpc.ClientCall;
import io.milvus.shaded.io.grpc.ClientInterceptor;
import io.milvus.shaded.io.grpc.ForwardingClientCall;
import io.milvus.shaded.io.grpc.ForwardingClientCallListener;
import io.milvus.shaded.io.grpc.Metadata;
import io.milvus.shaded.io.grpc.MethodDescriptor;
import java.util.concurrent.TimeUnit;

/** Gives each call its own deadline, and keeps the SDK from choking on Milvus Lite's codes. */
final class CallDefaults implements ClientInterceptor {
  private static final int LEGACY_UNEXPECTED_ERROR = 1;

  private final long timeoutMs;

  CallDefaults(long timeoutMs) {
    this.timeoutMs = timeoutMs;
  }

  @Override
  public <Q, R> ClientCall<Q, R> interceptCall(
      MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
    CallOptions timed =
        options.getDeadline() == null
            ? options.withDeadlineAfter(timeoutMs, TimeUnit.MILLISECONDS)
            : options;
    return new ForwardingClientCall.SimpleForwardingClientCall<Q, R>(next.newCall(method, timed)) {
      @Override
      public void start(Listener<R> listener, Metadata headers) {
        super.start(
            new ForwardingClientCallListener.SimpleForwardingClientCallListener<R>(listener) {
              @Override
              public void onMessage(R reply) {
                super.onMessage(withKnownLegacyCode(reply));
              }
            },
            headers);
      }
    };
  }

  /** The SDK throws on a legacy code outside its enum, and so loses the server's reason. */
  @SuppressWarnings({"unchecked", "deprecation"}) // R is Status wherever the cast is reached.
  private static <R> R withKnownLegacyCode(R reply) {
    if (reply instanceof Status && ((Status) reply).getErrorCode().name().equals("UNRECOGNIZED")) {
      return (R) ((Status) reply).toBuilder().setErrorCodeValue(LEGACY_UNEXPECTED_ERROR).build();
    }
    return reply;
  }
}
