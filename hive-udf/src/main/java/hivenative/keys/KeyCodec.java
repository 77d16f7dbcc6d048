package hivenative.keys;

import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Reduces the values of one Hive type to longs or to bytes, which are equal exactly when Hive
 * counts the values as one. Objects and vectors of any file format give the same form.
 *
 * <p>Buckets and stored sets depend on these forms, so they cannot change. An instance keeps
 * scratch objects, and serves one thread.
 */
public abstract class KeyCodec {
  KeyCodec() {}

  /** Throws IllegalArgumentException for a type that cannot be a key. */
  public static KeyCodec of(TypeInfo type) {
    if (!(type instanceof PrimitiveTypeInfo)) {
      return new NestedCodec(type);
    }
    // By name, since older versions of Hive lack some of the constants.
    String category = ((PrimitiveTypeInfo) type).getPrimitiveCategory().name();
    switch (category) {
      case "VOID":
      case "BOOLEAN":
      case "BYTE":
      case "SHORT":
      case "INT":
      case "LONG":
      case "DATE":
      case "INTERVAL_YEAR_MONTH":
        return new IntegerCodec(((PrimitiveTypeInfo) type).getPrimitiveCategory());
      case "FLOAT":
      case "DOUBLE":
        return new FloatingCodec(category.equals("FLOAT"));
      case "STRING":
      case "VARCHAR":
      case "BINARY":
      case "CHAR":
        return new StringCodec(category.equals("CHAR"));
      case "DECIMAL":
        return new DecimalCodec();
      case "TIMESTAMP":
      case "TIMESTAMPLOCALTZ":
      case "INTERVAL_DAY_TIME":
        return new TimeCodec();
      default:
        throw new IllegalArgumentException(type.getTypeName() + " cannot be a key");
    }
  }

  /** For values that a kernel gives back. Unlike a nested key, every one can be read again. */
  public static KeyCodec ofCarried(TypeInfo type) {
    return type instanceof PrimitiveTypeInfo ? of(type) : new SerializedCodec(type);
  }

  /** A column of the kind that this codec fills. */
  public abstract Column newColumn();

  /** Puts a value that is not null in a row. */
  public abstract void readObject(Object value, ObjectInspector inspector, Column into, int row);

  /** Fills a cleared column. Returns how many rows it took: fewer than all only if it is full. */
  public abstract int readVector(ColumnVector vector, Rows rows, Column into);

  /** Puts a value that is not NULL back, at the same row of a vector. Not for nested keys. */
  public abstract void writeVector(Column from, int row, ColumnVector into);

  /** A value that is not NULL as a new Writable of the codec's type. Not for nested keys. */
  public abstract Object toWritable(Column from, int row, TypeInfo type);

  /** Hive 2.3, and so Spark, have other classes for dates and timestamps than later versions. */
  static boolean usesJdkTimes(TypeInfo type) {
    return java.util.Date.class.isAssignableFrom(
        ((PrimitiveTypeInfo) type).getPrimitiveJavaClass());
  }

  /** Writes a value that is not null as part of another, so that its end can be told. */
  abstract void writeNested(Object value, ObjectInspector inspector, ByteWriter out);

  static boolean isNull(ColumnVector vector, int index) {
    return !vector.noNulls && vector.isNull[index];
  }
}
