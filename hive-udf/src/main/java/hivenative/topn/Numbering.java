package hivenative.topn;

import hivenative.kernel.Column;
import hivenative.kernel.KernelException;
import hivenative.kernel.Leaders;
import hivenative.keys.KeyColumns;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.LongWritable;

/** Sorts and numbers an array's elements, as a top-N that keeps them all. */
public final class Numbering implements AutoCloseable {
  /** Takes the elements in order. */
  public interface Consumer {
    /** {@code index} is the element's place in the array. */
    void accept(int number, int index) throws HiveException;
  }

  private static final int[] ONE_GROUP = new int[Column.CAPACITY];

  private final Layout layout;
  private final ListObjectInspector list;
  private final Leaders leaders;
  private final Output output;

  /** An element's fields, then its index. */
  private final KeyColumns input;

  private final Object[] values;
  private final ObjectInspector[] inspectors;
  private final LongWritable index = new LongWritable();

  /** For arrays that this inspector describes. */
  public Numbering(ListObjectInspector list, Layout layout, Ties ties, Consumer consumer) {
    this.list = list;
    this.layout = layout;
    List<TypeInfo> types = new ArrayList<>(layout.types());
    types.add(TypeInfoFactory.longTypeInfo);
    int last = types.size() - 1;
    leaders = new Leaders(Shape.of(types, 0, layout.order(), Integer.MAX_VALUE, ties, true));
    input = KeyColumns.carrying(types);
    values = new Object[types.size()];
    values[last] = index;
    inspectors = new ObjectInspector[types.size()];
    layout.arrange(Layout.fieldInspectors(list.getListElementObjectInspector()), inspectors);
    inspectors[last] = PrimitiveObjectInspectorFactory.writableLongObjectInspector;
    output =
        new Output(types) {
          @Override
          public void accept(int rows) throws HiveException {
            for (int row = 0; row < rows; row++) {
              consumer.accept(
                  (int) columns()[last + 1].getLong(row), (int) columns()[last].getLong(row));
            }
          }
        };
  }

  /** False once its task has ended. */
  public boolean isOpen() {
    return leaders.isOpen();
  }

  /** Gives the consumer each element of an array that is not NULL. */
  public void number(Object array) throws HiveException {
    if (!add(array)) {
      // The memory that earlier arrays have left may be all that is in the way.
      leaders.clear();
      if (!add(array)) {
        throw new KernelException(
            "an array is too large to sort in the memory budget. Raise hivenative.memory.mb");
      }
    }
    leaders.emit(0, output);
    leaders.reset(0);
  }

  /** Whether the budget took every element. */
  private boolean add(Object array) {
    ObjectInspector element = list.getListElementObjectInspector();
    int length = list.getListLength(array);
    boolean fits = true;
    for (int i = 0; fits && i < length; i++) {
      layout.arrange(Layout.fieldsOf(list.getListElement(array, i), element), values);
      index.set(i);
      if (input.append(values, inspectors) || i == length - 1) {
        fits = leaders.add(input.columns(), input.rows(), ONE_GROUP, 0) == input.rows();
        input.clear();
      }
    }
    return fits;
  }

  @Override
  public void close() {
    leaders.close();
  }
}
