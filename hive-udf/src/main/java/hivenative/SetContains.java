package hivenative;

import hivenative.kernel.Slice;
import hivenative.keys.KeyColumns;
import hivenative.sets.Lookup;
import hivenative.sets.SetArguments;
import hivenative.sets.SetFunction;
import hivenative.sets.VectorContains;
import hivenative.sets.Workbench;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedExpressions;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BooleanWritable;

/** {@code native_set_contains}. */
@Description(
    name = "native_set_contains",
    value = "_FUNC_(s, x[, y...]) - Whether the set has the key",
    extended =
        "NULL if the set or any part of the key is NULL. The key must be of the set's kind.\n"
            + "Example:\n"
            + "  > SELECT dt FROM daily_users WHERE _FUNC_(users, 42);")
@VectorizedExpressions({VectorContains.Filter.class, VectorContains.Projection.class})
public final class SetContains extends SetFunction {
  private transient Lookup lookup;
  private transient ObjectInspector[] keyInspectors;
  private transient Object[] keyValues;

  @Override
  protected int binaryArguments() {
    return 1;
  }

  @Override
  protected ObjectInspector prepare(ObjectInspector[] arguments) throws UDFArgumentException {
    SetArguments.checkNumber(this, arguments.length >= 2, "a set and a key");
    lookup = new Lookup(KeyColumns.typesOf(arguments, 1));
    keyInspectors = Arrays.copyOfRange(arguments, 1, arguments.length);
    keyValues = new Object[keyInspectors.length];
    return PrimitiveObjectInspectorFactory.writableBooleanObjectInspector;
  }

  @Override
  protected Object apply(Workbench on, Slice[] sets, DeferredObject[] arguments)
      throws HiveException {
    for (int i = 0; i < keyValues.length; i++) {
      keyValues[i] = arguments[i + 1].get();
    }
    lookup.keys().clear();
    lookup.keys().append(keyValues, keyInspectors);
    lookup.search(on, sets[0]);
    return lookup.isNull(0) ? null : new BooleanWritable(lookup.isFound(0));
  }
}
