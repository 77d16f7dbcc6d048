package hivenative.topn;

import hivenative.keys.KeyColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * How a function's value lies in a kernel's columns: the fields that it is sorted by, then the
 * others. A value that is no struct is its own one field.
 */
public final class Layout {
  private final boolean isStruct;
  private final List<SortKey> order;

  /** For each column: its field, and its type. */
  private final List<Integer> fields = new ArrayList<>();

  private final List<TypeInfo> types = new ArrayList<>();

  /** Throws IllegalArgumentException for a wrong order text. */
  public Layout(TypeInfo valueType, String orderText) {
    ObjectInspector value = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(valueType);
    isStruct = value instanceof StructObjectInspector;
    List<TypeInfo> fieldTypes =
        fieldInspectors(value).stream()
            .map(TypeInfoUtils::getTypeInfoFromObjectInspector)
            .collect(Collectors.toList());
    order = OrderText.parse(orderText, isStruct ? fieldNames(value) : null, fieldTypes);
    order.forEach(key -> fields.add(key.field));
    for (int i = 0; i < fieldTypes.size(); i++) {
      if (!fields.contains(i)) {
        fields.add(i);
      }
    }
    fields.forEach(field -> types.add(fieldTypes.get(field)));
  }

  /** The names of a struct's fields. */
  public static List<String> fieldNames(ObjectInspector struct) {
    return ((StructObjectInspector) struct)
        .getAllStructFieldRefs().stream()
            .map(StructField::getFieldName)
            .collect(Collectors.toList());
  }

  /** The inspectors of a value's fields. */
  public static List<ObjectInspector> fieldInspectors(ObjectInspector value) {
    return value instanceof StructObjectInspector
        ? ((StructObjectInspector) value)
            .getAllStructFieldRefs().stream()
                .map(StructField::getFieldObjectInspector)
                .collect(Collectors.toList())
        : Collections.singletonList(value);
  }

  /** A value's fields. Those of a NULL struct are all NULL. */
  public static List<Object> fieldsOf(Object value, ObjectInspector inspector) {
    if (!(inspector instanceof StructObjectInspector)) {
      return Collections.singletonList(value);
    }
    StructObjectInspector struct = (StructObjectInspector) inspector;
    return value == null
        ? Collections.nCopies(struct.getAllStructFieldRefs().size(), null)
        : struct.getStructFieldsDataAsList(value);
  }

  /** False for a value that is its own one field. */
  public boolean isStruct() {
    return isStruct;
  }

  /** The sort keys, which are the first columns. */
  public List<SortKey> order() {
    return order;
  }

  /** The columns' types. */
  public List<TypeInfo> types() {
    return types;
  }

  /** Copies something that there is one of for each field to the places of their columns. */
  public <T> T[] arrange(List<? extends T> byField, T[] byColumn) {
    for (int i = 0; i < fields.size(); i++) {
      byColumn[i] = byField.get(fields.get(i));
    }
    return byColumn;
  }

  /** A row of a kernel's output as a value for the standard writable inspector. */
  Object valueAt(KeyColumns columns, int row) {
    Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      values[fields.get(i)] = columns.get(i, row, types.get(i));
    }
    return isStruct ? Arrays.asList(values) : values[0];
  }
}
