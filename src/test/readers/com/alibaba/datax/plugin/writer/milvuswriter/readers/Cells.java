package com.alibaba.datax.plugin.writer.milvuswriter.readers;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONArray;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Builds DataX cells from {@code [kind, text]}, with bytes in hex and dates in epoch millis. */
public final class Cells {
  private Cells() {}

  public static Column of(String kind, String text) {
    switch (kind) {
      case "STRING":
        return new StringColumn(text);
      case "LONG":
        return new LongColumn(text == null ? null : new BigInteger(text));
      case "DOUBLE":
        return new DoubleColumn(text);
      case "BOOL":
        return new BoolColumn(text == null ? null : Boolean.valueOf(text));
      case "DATE":
        return new DateColumn(text == null ? null : Long.valueOf(text));
      case "BYTES":
        return new BytesColumn(text == null ? null : fromHex(text));
      default:
        throw new IllegalArgumentException(kind);
    }
  }

  static List<Column> ofRow(String json) {
    List<Column> row = new ArrayList<>();
    for (Object cell : JSON.parseArray(json.toCharArray())) {
      row.add(of(((JSONArray) cell).getString(0), ((JSONArray) cell).getString(1)));
    }
    return row;
  }

  private static byte[] fromHex(String hex) {
    byte[] bytes = new byte[hex.length() / 2];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] =
          (byte)
              (Character.digit(hex.charAt(2 * i), 16) << 4
                  | Character.digit(hex.charAt(2 * i + 1), 16));
    }
    return bytes;
  }
}
