package hivenative.keys;

import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.IntervalDayTimeColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.serde2.io.HiveIntervalDayTimeWritable;
import org.apache.hadoop.hive.serde2.io.TimestampLocalTZWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TimestampLocalTZTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * Timestamps and day-time intervals as a mark and a number in the shortest two's complement: 0 and
 * milliseconds where that is exact, which keeps the usual timestamp short enough to be packed;
 * otherwise 1, four bytes of nanoseconds, and seconds.
 */
final class TimeCodec extends BytesCodec {
  private static final int MILLIS_PER_SECOND = 1000;
  private static final int NANOS_PER_MILLI = 1_000_000;
  private static final int NANOS_PER_SECOND = 1_000_000_000;
  private static final long LARGEST_SECONDS_AS_MILLIS = Long.MAX_VALUE / MILLIS_PER_SECOND - 1;

  private long decodedSeconds;
  private int decodedNanos;

  private static void put(long wholeSeconds, int signedNanos, ByteWriter out) {
    long seconds = wholeSeconds + Math.floorDiv(signedNanos, NANOS_PER_SECOND);
    int nanos = Math.floorMod(signedNanos, NANOS_PER_SECOND);
    if (nanos % NANOS_PER_MILLI == 0 && Math.abs((double) seconds) < LARGEST_SECONDS_AS_MILLIS) {
      out.put(0);
      out.putShortest(seconds * MILLIS_PER_SECOND + nanos / NANOS_PER_MILLI);
    } else {
      out.put(1);
      out.putNumber(nanos, Integer.BYTES);
      out.putShortest(seconds);
    }
  }

  private static long secondsOf(long millis) {
    return Math.floorDiv(millis, (long) MILLIS_PER_SECOND);
  }

  @Override
  void putObject(Object value, ObjectInspector inspector, ByteWriter out) {
    Object time = ((PrimitiveObjectInspector) inspector).getPrimitiveJavaObject(value);
    // Hive 2.3, and so Spark, use the JDK's class, and lack the last two.
    if (time instanceof java.sql.Timestamp) {
      java.sql.Timestamp instant = (java.sql.Timestamp) time;
      put(secondsOf(instant.getTime()), instant.getNanos(), out);
    } else if (time instanceof HiveIntervalDayTime) {
      HiveIntervalDayTime interval = (HiveIntervalDayTime) time;
      put(interval.getTotalSeconds(), interval.getNanos(), out);
    } else if (time instanceof Timestamp) {
      put(((Timestamp) time).toEpochSecond(), ((Timestamp) time).getNanos(), out);
    } else {
      put(((TimestampTZ) time).getEpochSecond(), ((TimestampTZ) time).getNanos(), out);
    }
  }

  @Override
  void putVector(ColumnVector vector, int index, ByteWriter out) {
    if (vector instanceof TimestampColumnVector) {
      TimestampColumnVector times = (TimestampColumnVector) vector;
      put(secondsOf(times.time[index]), times.nanos[index], out);
    } else {
      IntervalDayTimeColumnVector intervals = (IntervalDayTimeColumnVector) vector;
      put(intervals.getTotalSeconds(index), (int) intervals.getNanos(index), out);
    }
  }

  /** Sets {@link #decodedSeconds} and {@link #decodedNanos}. */
  private void decode(Column from, int row) {
    byte[] bytes = from.bytes();
    int start = from.start(row) + 1;
    int end = from.start(row) + from.length(row);
    if (bytes[start - 1] == 0) {
      long millis = readShortest(bytes, start, end);
      decodedSeconds = secondsOf(millis);
      decodedNanos = (int) (millis - decodedSeconds * MILLIS_PER_SECOND) * NANOS_PER_MILLI;
    } else {
      decodedNanos = (int) readShortest(bytes, start, start + Integer.BYTES);
      decodedSeconds = readShortest(bytes, start + Integer.BYTES, end);
    }
  }

  private long decodedMillis() {
    return decodedSeconds * MILLIS_PER_SECOND + decodedNanos / NANOS_PER_MILLI;
  }

  @Override
  public void writeVector(Column from, int row, ColumnVector into) {
    decode(from, row);
    if (into instanceof TimestampColumnVector) {
      ((TimestampColumnVector) into).time[row] = decodedMillis();
      ((TimestampColumnVector) into).nanos[row] = decodedNanos;
    } else {
      ((IntervalDayTimeColumnVector) into)
          .set(row, new HiveIntervalDayTime(decodedSeconds, decodedNanos));
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Hive 2.3 has no other class for a timestamp.
  public Object toWritable(Column from, int row, TypeInfo type) {
    decode(from, row);
    if (type.equals(TypeInfoFactory.intervalDayTimeTypeInfo)) {
      return new HiveIntervalDayTimeWritable(new HiveIntervalDayTime(decodedSeconds, decodedNanos));
    }
    if (usesJdkTimes(type)) {
      java.sql.Timestamp instant = new java.sql.Timestamp(decodedMillis());
      instant.setNanos(decodedNanos);
      return new org.apache.hadoop.hive.serde2.io.TimestampWritable(instant);
    }
    if (type instanceof TimestampLocalTZTypeInfo) {
      return new TimestampLocalTZWritable(
          new TimestampTZ(
              decodedSeconds, decodedNanos, ((TimestampLocalTZTypeInfo) type).timeZone()));
    }
    return new TimestampWritableV2(Timestamp.ofEpochSecond(decodedSeconds, decodedNanos));
  }
}
