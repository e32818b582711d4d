package com.alibaba.datax.common.element;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Epoch milliseconds, printed in the form and zone that DataX uses by default. */
public class DateColumn extends Column {
  private static final DateTimeFormatter FORM =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ZoneOffset.ofHours(8));

  public DateColumn(Long millis) {
    super(millis, Type.DATE, Long.BYTES);
  }

  @Override
  public String asString() {
    return FORM.format(Instant.ofEpochMilli((Long) getRawData()));
  }
}
