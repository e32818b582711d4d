package com.alibaba.datax.plugin.writer.milvuswriter.client;

import io.milvus.grpc.MilvusServiceGrpc;
import io.milvus.grpc.MutationResult;
import io.milvus.shaded.io.grpc.CallOptions;
import io.milvus.shaded.io.grpc.Drainable;
import io.milvus.shaded.io.grpc.KnownLength;
import io.milvus.shaded.io.grpc.MethodDescriptor;
import io.milvus.shaded.io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Sends column buffers through the SDK's own methods, without building a message from them. */
public final class GrpcTransport implements Transport {
  private final Connection connection;

  public GrpcTransport(Connection connection) {
    this.connection = connection;
  }

  @Override
  public long write(WriteCall call, Payload request) {
    switch (call) {
      case INSERT:
        return send(MilvusServiceGrpc.getInsertMethod(), request).getInsertCnt();
      case UPSERT:
        return send(MilvusServiceGrpc.getUpsertMethod(), request).getUpsertCnt();
      case DELETE:
        return send(MilvusServiceGrpc.getDeleteMethod(), request).getDeleteCnt();
    }
    throw new AssertionError(call);
  }

  private MutationResult send(MethodDescriptor<?, MutationResult> typed, Payload request) {
    MethodDescriptor<InputStream, MutationResult> method =
        typed.toBuilder(new AsIs(), typed.getResponseMarshaller()).build();
    RequestStream stream = new RequestStream(request);
    return connection.attempt(
        () -> {
          MutationResult reply =
              ClientCalls.blockingUnaryCall(
                  connection.channel(), method, CallOptions.DEFAULT, stream);
          MilvusFault.check(reply.getStatus());
          return reply;
        },
        () -> stream.drained);
  }

  private static final class AsIs implements MethodDescriptor.Marshaller<InputStream> {
    @Override
    public InputStream stream(InputStream request) {
      return request;
    }

    @Override
    public InputStream parse(InputStream request) {
      return request;
    }
  }

  /**
   * gRPC drains a request only onto a live connection. One that was never drained was never sent,
   * which makes even an insert safe to repeat.
   */
  private static final class RequestStream extends InputStream implements Drainable, KnownLength {
    private final Payload payload;
    private volatile boolean drained;

    RequestStream(Payload payload) {
      this.payload = payload;
    }

    @Override
    public int drainTo(OutputStream target) throws IOException {
      drained = true;
      payload.writeTo(target);
      return payload.size();
    }

    @Override
    public int available() {
      return drained ? 0 : payload.size();
    }

    @Override
    public int read() {
      throw new UnsupportedOperationException("gRPC drains a Drainable and never reads it");
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      return read();
    }
  }
}
