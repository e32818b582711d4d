package com.alibaba.datax.plugin.writer.milvuswriter.testing;

import io.milvus.grpc.MilvusServiceGrpc;
import io.milvus.grpc.MutationResult;
import io.milvus.grpc.Status;
import io.milvus.grpc.UpsertRequest;
import io.milvus.shaded.io.grpc.CallOptions;
import io.milvus.shaded.io.grpc.Context;
import io.milvus.shaded.io.grpc.ManagedChannel;
import io.milvus.shaded.io.grpc.ManagedChannelBuilder;
import io.milvus.shaded.io.grpc.MethodDescriptor;
import io.milvus.shaded.io.grpc.stub.ClientCalls;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** Stands between the writer and a real server, and lets a test tamper with chosen calls. */
public final class Relay implements AutoCloseable {
  /** One call, and its place among the calls of its method, from 1. */
  public record Call(int number, byte[] request, Supplier<byte[]> forward) {
    public byte[] pass() {
      return forward.get();
    }

    /** Inserts and upserts have the same fields. */
    public UpsertRequest write() {
      return Unchecked.get(() -> UpsertRequest.parseFrom(request));
    }

    public List<Long> keys() {
      return write().getFieldsData(0).getScalars().getLongData().getDataList();
    }
  }

  public final RawServer server = new RawServer(this::answer);
  private final ManagedChannel upstream;
  private final Map<String, Function<Call, byte[]>> faults = new ConcurrentHashMap<>();
  private final Map<String, AtomicInteger> counts = new ConcurrentHashMap<>();

  public Relay(Server target) {
    this(target.endpoint());
  }

  public Relay(String endpoint) {
    upstream =
        ManagedChannelBuilder.forTarget(URI.create(endpoint).getAuthority()).usePlaintext().build();
  }

  public Relay on(String method, Function<Call, byte[]> fault) {
    faults.put(method, fault);
    return this;
  }

  public int calls(String method) {
    return counter(method).get();
  }

  public Job job() {
    return Job.to(server.endpoint());
  }

  /** A reply that holds only a failed status, which is field 1 of every reply to a write. */
  public static byte[] refusal(int code, int legacyCode, String reason) {
    return MutationResult.newBuilder()
        .setStatus(status(code, legacyCode, reason))
        .build()
        .toByteArray();
  }

  public static Status status(int code, int legacyCode, String reason) {
    return Status.newBuilder()
        .setCode(code)
        .setErrorCodeValue(legacyCode)
        .setReason(reason)
        .build();
  }

  /** Never answers: returns only when the caller has given up. */
  public static byte[] silence() {
    Unchecked.await("the caller to give up", Context.current()::isCancelled);
    return new byte[0];
  }

  private AtomicInteger counter(String method) {
    return counts.computeIfAbsent(method, name -> new AtomicInteger());
  }

  private byte[] answer(String method, byte[] request) {
    MethodDescriptor<byte[], byte[]> descriptor =
        RawServer.method(MilvusServiceGrpc.SERVICE_NAME + "/" + method);
    Call call =
        new Call(
            counter(method).incrementAndGet(),
            request,
            () ->
                ClientCalls.blockingUnaryCall(upstream, descriptor, CallOptions.DEFAULT, request));
    return faults.getOrDefault(method, Call::pass).apply(call);
  }

  @Override
  public void close() {
    server.close();
    upstream.shutdownNow();
  }
}
