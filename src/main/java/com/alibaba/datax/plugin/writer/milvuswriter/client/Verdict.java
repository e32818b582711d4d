package com.alibaba.datax.plugin.writer.milvuswriter.client;

import com.google.common.base.Strings;
import io.milvus.shaded.io.grpc.Status;
import java.io.IOException;
import java.util.regex.Pattern;

/** What a failed call means for the rows in it. This is the one place that classifies errors. */
public enum Verdict {
  /** Nothing was written, and waiting may help. */
  BUSY,
  /** The link failed or timed out, and the call may have taken effect. */
  LOST,
  /** The server failed for a reason that is not known to pass. The call may have taken effect. */
  UNEXPLAINED,
  /** Nothing was written; fewer rows at a time may pass. */
  TOO_LARGE,
  /** Nothing was written, because the server refused some row. */
  BAD_DATA,
  /** Nothing was written, and trying again cannot help. */
  FATAL;

  private static final int LEGACY_DENIED = 48;
  private static final int LEGACY_RATE_LIMIT = 49;
  private static final int LEGACY_NOT_READY = 56;

  /** Under the catch-all codes, only these messages are known to blame a row. */
  private static final Pattern DATA_MESSAGES =
      Pattern.compile(
          "is not a number or infinity|contains? (nan|inf)|json: cannot unmarshal|unexpected end of"
              + " JSON|invalid character '|in sparse float vector|invalid utf-?8|non"
              + " UTF-8|(invalid|parse|parsing) (wkt|geometry)",
          Pattern.CASE_INSENSITIVE);

  /** A denial for a full disk, or by an operator, does not clear by itself. */
  private static final Pattern PASSING_DENIALS =
      Pattern.compile("memory|time ?tick", Pattern.CASE_INSENSITIVE);

  /** Classifies the status inside a reply. */
  static Verdict ofReply(int code, int legacyCode, boolean retriable, String reason) {
    if (code == 8 || legacyCode == LEGACY_RATE_LIMIT) {
      return BUSY;
    }
    if (code == 9 || legacyCode == LEGACY_DENIED) {
      return PASSING_DENIALS.matcher(reason).find() ? BUSY : FATAL;
    }
    switch (code) {
      case 1: // Not ready; but Milvus Lite sends it, without these flags, for any surprise.
        return retriable || legacyCode == LEGACY_NOT_READY || reason.contains("not ready")
            ? BUSY
            : UNEXPLAINED;
      case 2: // Service unavailable.
      case 3: // Memory limit exceeded.
      case 4: // Queue full.
        return BUSY;
      case 6: // Milvus Lite's illegal argument. In Milvus itself it is a routing fault.
        return legacyCode == 6 ? BAD_DATA : UNEXPLAINED;
      case 1100: // Invalid parameter.
        return BAD_DATA;
      case 1102: // Parameter too large.
        return TOO_LARGE;
      case 7: // Disk limit exceeded.
      case 100: // No such collection.
      case 101: // Collection not loaded.
      case 102: // Too many collections.
      case 109: // The schema changed.
      case 200: // No such partition.
      case 700: // No such index.
      case 800: // No such database.
      case 1400: // Not authenticated.
      case 1401: // Not permitted.
        return FATAL;
      case 1001:
      case 65_535:
        if (DATA_MESSAGES.matcher(reason).find()) {
          return BAD_DATA;
        }
        break;
      case 10_000: // Cancelled.
      case 10_001: // Timed out.
        return LOST;
      default:
        break;
    }
    if (legacyCode == LEGACY_NOT_READY) {
      return BUSY;
    }
    return retriable ? LOST : UNEXPLAINED;
  }

  /**
   * Classifies a failure of gRPC itself.
   *
   * @param sent false if the request is known never to have left this process
   */
  static Verdict ofTransport(Status status, boolean sent) {
    switch (status.getCode()) {
      case UNAUTHENTICATED:
      case PERMISSION_DENIED:
      case UNIMPLEMENTED:
      case INVALID_ARGUMENT:
        return FATAL;
      case RESOURCE_EXHAUSTED:
        return Strings.nullToEmpty(status.getDescription())
                .matches("(?is).*(larger than|exceeds) max.*")
            ? TOO_LARGE
            : LOST;
      case UNAVAILABLE:
      case DEADLINE_EXCEEDED:
      case CANCELLED:
      case ABORTED:
        return sent ? LOST : BUSY;
      default:
        if (!sent) {
          return BUSY;
        }
        return status.getCause() instanceof IOException ? LOST : UNEXPLAINED;
    }
  }

  /** Whether the call may have taken effect, in whole or in part. */
  public boolean isInDoubt() {
    return this == LOST || this == UNEXPLAINED;
  }
}
