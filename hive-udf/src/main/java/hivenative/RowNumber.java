package hivenative;

import hivenative.kernel.KernelException;
import hivenative.kernel.Release;
import hivenative.topn.Arguments;
import hivenative.topn.Layout;
import hivenative.topn.Numbering;
import hivenative.topn.Ties;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.IntWritable;

/** {@code native_row_number}. */
@Description(
    name = "native_row_number",
    value =
        "_FUNC_(array[, order[, ties]]) - Returns a row for each element: its number from 1, then"
            + " the struct's fields or the value",
    extended =
        "order and ties are as for native_top_n. Without them the array's own order counts.\n"
            + "Example:\n"
            + "  > SELECT author, r.* FROM latest LATERAL VIEW _FUNC_(posts) r AS rn, id, ts;")
public final class RowNumber extends GenericUDTF {
  static {
    Release.loadAllClasses();
  }

  private transient ListObjectInspector list;

  /** Null for the array's own order. */
  private transient Layout layout;

  private transient Ties ties;
  private transient Numbering numbering;
  private transient Object array;
  private transient Object[] row;

  @Override
  @SuppressWarnings("deprecation") // Spark calls only this form.
  public StructObjectInspector initialize(ObjectInspector[] inspectors)
      throws UDFArgumentException {
    Arguments arguments =
        new Arguments("native_row_number(array[, order[, ties]])", inspectors, 1, 3);
    if (!(inspectors[0] instanceof ListObjectInspector)) {
      throw arguments.refusal(0, "expected an array, found " + inspectors[0].getTypeName());
    }
    list = (ListObjectInspector) inspectors[0];
    ObjectInspector element = list.getListElementObjectInspector();
    TypeInfo type = TypeInfoUtils.getTypeInfoFromObjectInspector(element);
    layout = inspectors.length > 1 ? new Layout(type, arguments.order(1, type)) : null;
    ties = arguments.ties(2);
    numbering = null;

    List<String> names =
        new ArrayList<>(
            element instanceof StructObjectInspector
                ? Layout.fieldNames(element)
                : Collections.singletonList("value"));
    String numberName = "rn";
    while (names.contains(numberName)) {
      numberName += "_";
    }
    names.add(0, numberName);
    List<ObjectInspector> columns = new ArrayList<>(Layout.fieldInspectors(element));
    columns.add(0, PrimitiveObjectInspectorFactory.writableIntObjectInspector);
    row = new Object[columns.size()];
    row[0] = new IntWritable();
    return ObjectInspectorFactory.getStandardStructObjectInspector(names, columns);
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    array = arguments[0];
    int length = array == null ? 0 : list.getListLength(array);
    if (layout == null || length <= 1) {
      for (int i = 0; i < length; i++) {
        send(i + 1, i);
      }
      return;
    }
    try {
      if (numbering == null || !numbering.isOpen()) {
        numbering = new Numbering(list, layout, ties, this::send);
      }
      numbering.number(array);
    } catch (KernelException e) {
      throw e.checked();
    }
  }

  private void send(int number, int index) throws HiveException {
    ((IntWritable) row[0]).set(number);
    List<Object> fields =
        Layout.fieldsOf(list.getListElement(array, index), list.getListElementObjectInspector());
    for (int i = 1; i < row.length; i++) {
      row[i] = fields.get(i - 1);
    }
    forward(row);
  }

  @Override
  public void close() {
    if (numbering != null) {
      numbering.close();
    }
  }

  @Override
  public String toString() {
    return "native_row_number";
  }
}
