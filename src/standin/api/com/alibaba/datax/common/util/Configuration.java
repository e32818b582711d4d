package com.alibaba.datax.common.util;

import com.alibaba.fastjson2.JSON;

/** A JSON object of parameters. */
public class Configuration {
  private final String json;

  private Configuration(String json) {
    this.json = json;
  }

  public static Configuration from(String json) {
    return new Configuration(json);
  }

  public String getString(String key) {
    return JSON.parseObject(json).getString(key);
  }

  public String toJSON() {
    return json;
  }
}
