package hivenative.keys;

import hivenative.kernel.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveDecimalObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.VoidObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A batch for a kernel, filled from Hive's rows one at a time or from its vectors all at once. */
public final class KeyColumns {
  private final KeyCodec[] codecs;
  private final Column[] columns;
  private int rows;

  /** One column for each type. */
  public KeyColumns(List<TypeInfo> types) {
    this(types.stream().map(KeyCodec::of).toArray(KeyCodec[]::new));
  }

  private KeyColumns(KeyCodec[] codecs) {
    this.codecs = codecs;
    columns = new Column[codecs.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = codecs[i].newColumn();
    }
  }

  /** For values that a kernel gives back: see {@link KeyCodec#ofCarried}. */
  public static KeyColumns carrying(List<TypeInfo> types) {
    return new KeyColumns(types.stream().map(KeyCodec::ofCarried).toArray(KeyCodec[]::new));
  }

  /** The types of a function's arguments from {@code first} on; refuses any that is no key. */
  public static List<TypeInfo> typesOf(ObjectInspector[] arguments, int first)
      throws UDFArgumentTypeException {
    List<TypeInfo> types = new ArrayList<>();
    for (int i = first; i < arguments.length; i++) {
      try {
        types.add(TypeInfoUtils.getTypeInfoFromObjectInspector(arguments[i]));
        KeyCodec.of(types.get(i - first));
      } catch (IllegalArgumentException e) {
        throw new UDFArgumentTypeException(i, e.getMessage());
      }
    }
    return types;
  }

  /** Hive has two more ways to say NULL: a void value, and a decimal too large for its type. */
  public static boolean isNull(Object value, ObjectInspector inspector) {
    return value == null
        || inspector instanceof VoidObjectInspector
        || (inspector instanceof HiveDecimalObjectInspector
            && ((HiveDecimalObjectInspector) inspector).getPrimitiveJavaObject(value) == null);
  }

  /** The same array each time. */
  public Column[] columns() {
    return columns;
  }

  /** How many rows it holds. */
  public int rows() {
    return rows;
  }

  /** A value as a new Writable of its column's type, or null. */
  public Object get(int column, int row, TypeInfo type) {
    return columns[column].isNull(row)
        ? null
        : codecs[column].toWritable(columns[column], row, type);
  }

  /** Puts a column's first rows in a vector that has been reset. Strings stay borrowed. */
  public void store(int column, int count, ColumnVector into) {
    for (int row = 0; row < count; row++) {
      if (columns[column].isNull(row)) {
        into.noNulls = false;
        into.isNull[row] = true;
      } else {
        codecs[column].writeVector(columns[column], row, into);
      }
    }
  }

  /** Starts a new batch. */
  public void clear() {
    for (Column column : columns) {
      column.clear();
    }
    rows = 0;
  }

  /** Copies a row. Returns whether the batch is now full. */
  public boolean append(Object[] values, ObjectInspector[] inspectors) {
    boolean full = false;
    for (int i = 0; i < columns.length; i++) {
      if (isNull(values[i], inspectors[i])) {
        columns[i].setNull(rows);
      } else {
        codecs[i].readObject(values[i], inspectors[i], columns[i], rows);
        full |= columns[i].isFull();
      }
    }
    return ++rows == Column.CAPACITY || full;
  }

  /**
   * Replaces the contents with a batch's selected rows from {@code first} on: at least one, and all
   * unless they are large. They may be borrowed, so the batch must not change while they are used.
   */
  public void load(VectorizedRowBatch batch, int[] vectorNumbers, int first) {
    clear();
    Rows taken = new Rows(batch, first);
    for (int i = 0; i < columns.length; i++) {
      taken = taken.limit(codecs[i].readVector(batch.cols[vectorNumbers[i]], taken, columns[i]));
    }
    rows = taken.count();
  }
}
