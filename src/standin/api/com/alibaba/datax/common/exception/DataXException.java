package com.alibaba.datax.common.exception;

import com.alibaba.datax.common.spi.ErrorCode;

/** A failure that ends the job. */
public class DataXException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public DataXException(ErrorCode code, String message) {
    super(code + " - " + message);
  }
}
