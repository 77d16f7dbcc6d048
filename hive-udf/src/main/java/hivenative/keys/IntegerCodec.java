package hivenative.keys;

import hivenative.kernel.Column;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.HiveIntervalYearMonthWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;

/** Integers as themselves, booleans as 0 and 1, dates as days since 1970, intervals as months. */
final class IntegerCodec extends LongCodec {
  private final PrimitiveCategory category;

  /** Vectorized arithmetic leaves an overflow in the upper bits, where Hive's shuffle drops it. */
  private final int unusedBits;

  IntegerCodec(PrimitiveCategory category) {
    this.category = category;
    unusedBits = Long.SIZE - bitsOf(category);
  }

  private static int bitsOf(PrimitiveCategory category) {
    if (category == PrimitiveCategory.BYTE) {
      return Byte.SIZE;
    }
    if (category == PrimitiveCategory.SHORT) {
      return Short.SIZE;
    }
    return category == PrimitiveCategory.LONG ? Long.SIZE : Integer.SIZE;
  }

  @Override
  long ofObject(Object value, PrimitiveObjectInspector inspector) {
    if (category == PrimitiveCategory.DATE) {
      // Hive 2.3, and so Spark, still use the JDK's class.
      Object date = inspector.getPrimitiveJavaObject(value);
      return date instanceof java.sql.Date
          ? ((java.sql.Date) date).toLocalDate().toEpochDay()
          : ((Date) date).toEpochDay();
    }
    if (category == PrimitiveCategory.INTERVAL_YEAR_MONTH) {
      return ((HiveIntervalYearMonth) inspector.getPrimitiveJavaObject(value)).getTotalMonths();
    }
    return PrimitiveObjectInspectorUtils.getLong(value, inspector);
  }

  @Override
  long ofVector(ColumnVector vector, int index) {
    long value = ((LongColumnVector) vector).vector[index];
    if (category == PrimitiveCategory.BOOLEAN) {
      return value == 0 ? 0 : 1;
    }
    return value << unusedBits >> unusedBits;
  }

  @Override
  public int readVector(ColumnVector vector, Rows rows, Column into) {
    if (category == PrimitiveCategory.VOID) {
      for (int row = 0; row < rows.count(); row++) {
        into.setNull(row);
      }
      return rows.count();
    }
    if (rows.areDenseIn(vector) && areCanonical(((LongColumnVector) vector).vector, rows.count())) {
      into.borrowLongs(((LongColumnVector) vector).vector, vector.noNulls ? null : vector.isNull);
      return rows.count();
    }
    return super.readVector(vector, rows, into);
  }

  private boolean areCanonical(long[] values, int count) {
    if (unusedBits == 0) {
      return true;
    }
    // Adding half of the type's range leaves a value that fits it with no upper bit set.
    long half = 1L << (Long.SIZE - 1 - unusedBits);
    long bits = 0;
    for (int row = 0; row < count; row++) {
      bits |= values[row] + half;
    }
    return category != PrimitiveCategory.BOOLEAN && bits >>> (Long.SIZE - unusedBits) == 0;
  }

  @Override
  public void writeVector(Column from, int row, ColumnVector into) {
    ((LongColumnVector) into).vector[row] = from.getLong(row);
  }

  @Override
  @SuppressWarnings("deprecation") // Hive 2.3 has no other class for a date.
  public Object toWritable(Column from, int row, TypeInfo type) {
    long value = from.getLong(row);
    switch (category) {
      case BOOLEAN:
        return new BooleanWritable(value != 0);
      case BYTE:
        return new ByteWritable((byte) value);
      case SHORT:
        return new ShortWritable((short) value);
      case INT:
        return new IntWritable((int) value);
      case DATE:
        if (usesJdkTimes(type)) {
          return new org.apache.hadoop.hive.serde2.io.DateWritable((int) value);
        }
        return new DateWritableV2((int) value);
      case INTERVAL_YEAR_MONTH:
        return new HiveIntervalYearMonthWritable(new HiveIntervalYearMonth((int) value));
      default:
        return new LongWritable(value);
    }
  }
}
