package com.alibaba.datax.plugin.writer.milvuswriter.config;

/** The job file has mistakes; the message lists all of them. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ConfigException(String message) {
    super(message);
  }
}
