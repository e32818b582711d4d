package com.alibaba.datax.plugin.writer.milvuswriter.testing;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonSerializer;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** JSON for tests, parsed leniently so that most quotes can be left out. */
public final class Json {
  private static final Gson GSON =
      new GsonBuilder()
          .serializeNulls()
          .disableHtmlEscaping()
          .registerTypeHierarchyAdapter(
              ByteBuffer.class,
              (JsonSerializer<ByteBuffer>)
                  (bytes, type, context) ->
                      context.serialize(
                          IntStream.range(0, bytes.limit())
                              .map(i -> bytes.get(i) & 0xFF)
                              .toArray()))
          .create();

  private Json() {}

  public static JsonElement parse(String text) {
    return JsonParser.parseString(text);
  }

  public static JsonObject object(String text) {
    return parse(text).getAsJsonObject();
  }

  /** By way of text, so that a float equals the decimal that it prints as. */
  public static JsonElement of(Object value) {
    return parse(GSON.toJson(value));
  }
}
