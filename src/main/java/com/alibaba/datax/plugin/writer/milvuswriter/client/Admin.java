package com.alibaba.datax.plugin.writer.milvuswriter.client;

import com.google.common.collect.ImmutableList;
import io.milvus.grpc.ConsistencyLevel;
import io.milvus.grpc.CreateCollectionRequest;
import io.milvus.grpc.CreateIndexRequest;
import io.milvus.grpc.DeleteRequest;
import io.milvus.grpc.DescribeCollectionRequest;
import io.milvus.grpc.DescribeCollectionResponse;
import io.milvus.grpc.DescribeIndexRequest;
import io.milvus.grpc.DescribeIndexResponse;
import io.milvus.grpc.FlushRequest;
import io.milvus.grpc.FlushResponse;
import io.milvus.grpc.GetFlushStateRequest;
import io.milvus.grpc.GetFlushStateResponse;
import io.milvus.grpc.GetLoadStateRequest;
import io.milvus.grpc.GetLoadStateResponse;
import io.milvus.grpc.GetLoadingProgressRequest;
import io.milvus.grpc.GetLoadingProgressResponse;
import io.milvus.grpc.IndexDescription;
import io.milvus.grpc.LoadCollectionRequest;
import io.milvus.grpc.LoadState;
import io.milvus.grpc.LongArray;
import io.milvus.grpc.MilvusServiceGrpc;
import io.milvus.grpc.MilvusServiceGrpc.MilvusServiceBlockingStub;
import io.milvus.grpc.MutationResult;
import io.milvus.grpc.QueryRequest;
import io.milvus.grpc.QueryResults;
import io.milvus.grpc.ShowCollectionsRequest;
import io.milvus.grpc.ShowCollectionsResponse;
import io.milvus.grpc.Status;
import io.milvus.grpc.TruncateCollectionRequest;
import io.milvus.grpc.TruncateCollectionResponse;
import io.milvus.v2.client.MilvusClientV2;
import io.milvus.v2.client.RetryConfig;
import io.milvus.v2.service.collection.request.DropCollectionReq;
import io.milvus.v2.service.collection.request.HasCollectionReq;
import io.milvus.v2.service.collection.request.ReleaseCollectionReq;
import io.milvus.v2.service.partition.request.CreatePartitionReq;
import io.milvus.v2.service.partition.request.DropPartitionReq;
import io.milvus.v2.service.partition.request.HasPartitionReq;
import io.milvus.v2.service.utility.request.AlterAliasReq;
import io.milvus.v2.service.utility.request.CreateAliasReq;
import io.milvus.v2.service.utility.request.ListAliasesReq;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Every call that is not a write of rows, with retries. It uses the SDK's client, and the stub
 * under it where the client would drop part of a schema, an index or a status.
 */
public final class Admin {
  private final Connection connection;
  private final MilvusServiceBlockingStub stub;
  private final MilvusClientV2 client = new MilvusClientV2(null);
  private final Retry retry;
  public final ServerVersion server;

  /** Makes first contact, within {@code connectTimeoutMs}. */
  public static Admin connect(Connection connection) {
    return new Admin(connection, Handshake.perform(connection), connection.spec.retryTimeoutMs);
  }

  /** For tidying up after a failure, which must not hold back the error for long. */
  public Admin impatient() {
    return new Admin(
        connection,
        server,
        Math.min(connection.spec.connectTimeoutMs, connection.spec.retryTimeoutMs));
  }

  private Admin(Connection connection, ServerVersion server, int retryTimeoutMs) {
    this.connection = connection;
    this.server = server;
    stub = MilvusServiceGrpc.newBlockingStub(connection.channel());
    client.setBlockingStub(stub);
    client.retryConfig(RetryConfig.builder().maxRetryTimes(1).build());
    retry = new Retry(Clock.SYSTEM, retryTimeoutMs);
  }

  public boolean hasCollection(String name) {
    return ask(
        "look for collection " + name,
        () -> client.hasCollection(HasCollectionReq.builder().collectionName(name).build()));
  }

  /** The SDK's client would need commons-collections4, which the plugin leaves out. */
  public List<String> listCollections() {
    return ask(
            "list collections",
            () -> stub.showCollections(ShowCollectionsRequest.getDefaultInstance()),
            ShowCollectionsResponse::getStatus)
        .getCollectionNamesList();
  }

  public DescribeCollectionResponse describe(String name) {
    return ask(
        "describe collection " + name,
        () ->
            stub.describeCollection(
                DescribeCollectionRequest.newBuilder().setCollectionName(name).build()),
        DescribeCollectionResponse::getStatus);
  }

  public void create(CreateCollectionRequest request) {
    ask(
        "create collection " + request.getCollectionName(),
        () -> stub.createCollection(request),
        status -> status);
  }

  public void drop(String name) {
    tell(
        "drop collection " + name,
        () -> client.dropCollection(DropCollectionReq.builder().collectionName(name).build()));
  }

  public void truncate(String name) {
    ask(
        "truncate collection " + name,
        () ->
            stub.truncateCollection(
                TruncateCollectionRequest.newBuilder().setCollectionName(name).build()),
        TruncateCollectionResponse::getStatus);
  }

  public boolean hasPartition(String collection, String partition) {
    return ask(
        "look for partition " + partition + " in " + collection,
        () ->
            client.hasPartition(
                HasPartitionReq.builder()
                    .collectionName(collection)
                    .partitionName(partition)
                    .build()));
  }

  public void createPartition(String collection, String partition) {
    tell(
        "create partition " + partition + " in " + collection,
        () ->
            client.createPartition(
                CreatePartitionReq.builder()
                    .collectionName(collection)
                    .partitionName(partition)
                    .build()));
  }

  public void dropPartition(String collection, String partition) {
    tell(
        "drop partition " + partition + " of " + collection,
        () ->
            client.dropPartition(
                DropPartitionReq.builder()
                    .collectionName(collection)
                    .partitionName(partition)
                    .build()));
  }

  public List<String> aliasesOf(String collection) {
    return ask(
        "list the aliases of " + collection,
        () ->
            client
                .listAliases(ListAliasesReq.builder().collectionName(collection).build())
                .getAlias());
  }

  public void createAlias(String alias, String collection) {
    tell(
        "create alias " + alias,
        () ->
            client.createAlias(
                CreateAliasReq.builder().alias(alias).collectionName(collection).build()));
  }

  public void moveAlias(String alias, String collection) {
    tell(
        "move alias " + alias,
        () ->
            client.alterAlias(
                AlterAliasReq.builder().alias(alias).collectionName(collection).build()));
  }

  public List<IndexDescription> indexes(String collection) {
    try {
      return ask(
              "describe the indexes of " + collection,
              () ->
                  stub.describeIndex(
                      DescribeIndexRequest.newBuilder().setCollectionName(collection).build()),
              DescribeIndexResponse::getStatus)
          .getIndexDescriptionsList();
    } catch (MilvusFault fault) {
      if (fault.isIndexMissing()) {
        return ImmutableList.of();
      }
      throw fault;
    }
  }

  /** Starts the build and returns. */
  public void createIndex(CreateIndexRequest request) {
    ask(
        "index field " + request.getFieldName() + " of " + request.getCollectionName(),
        () -> stub.createIndex(request),
        status -> status);
  }

  /** Seals the collection's segments. The result tells whether they are stored yet. */
  public BooleanSupplier flush(String collection) {
    String action = "flush collection " + collection;
    FlushResponse sealed =
        ask(
            action,
            () -> stub.flush(FlushRequest.newBuilder().addCollectionNames(collection).build()),
            FlushResponse::getStatus);
    GetFlushStateRequest question =
        GetFlushStateRequest.newBuilder()
            .setCollectionName(collection)
            .addAllSegmentIDs(
                sealed
                    .getCollSegIDsOrDefault(collection, LongArray.getDefaultInstance())
                    .getDataList())
            .setFlushTs(sealed.getCollFlushTsOrDefault(collection, 0))
            .build();
    return () ->
        ask(action, () -> stub.getFlushState(question), GetFlushStateResponse::getStatus)
            .getFlushed();
  }

  /** Starts loading and returns. The SDK's client would force one replica. */
  public void load(String collection) {
    ask(
        "load collection " + collection,
        () ->
            stub.loadCollection(
                LoadCollectionRequest.newBuilder().setCollectionName(collection).build()),
        status -> status);
  }

  public void release(String collection) {
    tell(
        "release collection " + collection,
        () ->
            client.releaseCollection(
                ReleaseCollectionReq.builder().collectionName(collection).build()));
  }

  /** The state of one partition, or of the collection if {@code partition} is empty. */
  public LoadState loadState(String collection, String partition) {
    GetLoadStateRequest request =
        GetLoadStateRequest.newBuilder()
            .setCollectionName(collection)
            .addAllPartitionNames(listOf(partition))
            .build();
    return ask(
            "get the load state of " + collection,
            () -> stub.getLoadState(request),
            GetLoadStateResponse::getStatus)
        .getState();
  }

  public long loadedPercent(String collection) {
    return ask(
            "load collection " + collection,
            () ->
                stub.getLoadingProgress(
                    GetLoadingProgressRequest.newBuilder().setCollectionName(collection).build()),
            GetLoadingProgressResponse::getStatus)
        .getProgress();
  }

  /** Counts with strong consistency, so it sees every acknowledged write. */
  public long count(String collection, String partition) {
    QueryRequest request =
        QueryRequest.newBuilder()
            .setCollectionName(collection)
            .addAllPartitionNames(listOf(partition))
            .addOutputFields("count(*)")
            .setConsistencyLevel(ConsistencyLevel.Strong)
            .build();
    // A collection that has just loaded may briefly have no node ready to answer.
    QueryResults reply =
        call(
            "count the rows of " + collection,
            fault -> fault.verdict == Verdict.BUSY || fault.verdict.isInDoubt(),
            checked(() -> stub.query(request), QueryResults::getStatus));
    return reply.getFieldsData(0).getScalars().getLongData().getData(0);
  }

  public void deleteWhere(String collection, String partition, String filter) {
    DeleteRequest request =
        DeleteRequest.newBuilder()
            .setCollectionName(collection)
            .setPartitionName(partition)
            .setExpr(filter)
            .setConsistencyLevel(ConsistencyLevel.Strong)
            .build();
    ask("empty collection " + collection, () -> stub.delete(request), MutationResult::getStatus);
  }

  private static List<String> listOf(String partition) {
    return partition.isEmpty() ? ImmutableList.of() : ImmutableList.of(partition);
  }

  private void tell(String action, Runnable call) {
    ask(
        action,
        () -> {
          call.run();
          return true;
        });
  }

  private <T> T ask(String action, Supplier<T> call, Function<T, Status> status) {
    return ask(action, checked(call, status));
  }

  /** An unexplained error is not retried: here it is nearly always a refusal of the request. */
  private <T> T ask(String action, Supplier<T> call) {
    return call(
        action, fault -> fault.verdict == Verdict.BUSY || fault.verdict == Verdict.LOST, call);
  }

  private <T> T call(String action, Predicate<MilvusFault> worthRepeating, Supplier<T> call) {
    try {
      return retry.run(worthRepeating, () -> connection.attempt(call, () -> true));
    } catch (MilvusFault fault) {
      throw fault.reworded(
          reason -> "Cannot " + action + " at " + connection.spec.endpoint + ": " + reason);
    }
  }

  static <T> Supplier<T> checked(Supplier<T> call, Function<T, Status> status) {
    return () -> {
      T reply = call.get();
      MilvusFault.check(status.apply(reply));
      return reply;
    };
  }
}
