package com.alibaba.datax.plugin.writer.milvuswriter.client;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.milvus.grpc.Status;
import io.milvus.shaded.io.grpc.Status.Code;
import io.milvus.shaded.io.grpc.StatusRuntimeException;
import java.util.function.UnaryOperator;

/** A call to Milvus failed. */
public final class MilvusFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public final Verdict verdict;

  /** Milvus's error code; 0 if there was no reply. */
  private final int serverCode;

  private final Code transportCode;

  public MilvusFault(Verdict verdict, String reason) {
    this(verdict, reason, 0, Code.OK);
  }

  private MilvusFault(Verdict verdict, String reason, int serverCode, Code transportCode) {
    super(reason);
    this.verdict = verdict;
    this.serverCode = serverCode;
    this.transportCode = transportCode;
  }

  /** Throws unless the reply's status is a success. */
  @SuppressWarnings("deprecation") // Some servers set only the legacy code.
  static void check(Status status) {
    if (status.getCode() != 0 || status.getErrorCodeValue() != 0) {
      throw ofReply(
          status.getCode(), status.getErrorCodeValue(), status.getRetriable(), status.getReason());
    }
  }

  static MilvusFault ofReply(int code, int legacyCode, boolean retriable, String reason) {
    return new MilvusFault(
        Verdict.ofReply(code, legacyCode, retriable, reason),
        reason + " (Milvus code " + (code == 0 ? legacyCode : code) + ")",
        code,
        Code.OK);
  }

  static MilvusFault ofTransport(StatusRuntimeException failure, boolean sent) {
    Throwable root = Throwables.getRootCause(failure);
    String reason = failure.getMessage() + (failure.getCause() == null ? "" : ": " + root);
    return new MilvusFault(
        Verdict.ofTransport(failure.getStatus(), sent), reason, 0, failure.getStatus().getCode());
  }

  /** The same fault in other words. */
  public MilvusFault reworded(UnaryOperator<String> change) {
    return new MilvusFault(verdict, change.apply(reason()), serverCode, transportCode);
  }

  public String reason() {
    return Strings.nullToEmpty(getMessage());
  }

  public boolean isUnimplemented() {
    return transportCode == Code.UNIMPLEMENTED;
  }

  /** Whether rights or a quota forbid the call, whatever is in it. */
  public boolean isForbidden() {
    return transportCode == Code.PERMISSION_DENIED
        || serverCode == 1401
        || serverCode == 102
        || reason()
            .matches("(?is).*(permission den|quota|number of collection|collection number).*");
  }

  boolean isTimeout() {
    return transportCode == Code.DEADLINE_EXCEEDED;
  }

  boolean isLinkDown() {
    return transportCode == Code.UNAVAILABLE;
  }

  boolean isIndexMissing() {
    return serverCode == 700;
  }
}
