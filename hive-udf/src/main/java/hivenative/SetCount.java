package hivenative;

import hivenative.kernel.Slice;
import hivenative.sets.SetArguments;
import hivenative.sets.SetFunction;
import hivenative.sets.Workbench;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.LongWritable;

/** {@code native_set_count}. */
@Description(
    name = "native_set_count",
    value = "_FUNC_(s) - The number of keys in a set",
    extended =
        "Reads only the set's header. NULL for NULL.\n"
            + "Example:\n"
            + "  > SELECT dt, _FUNC_(users) FROM daily_users;")
public final class SetCount extends SetFunction {
  @Override
  protected int binaryArguments() {
    return 1;
  }

  @Override
  protected ObjectInspector prepare(ObjectInspector[] arguments) throws UDFArgumentException {
    SetArguments.checkNumber(this, arguments.length == 1, "one set");
    return PrimitiveObjectInspectorFactory.writableLongObjectInspector;
  }

  @Override
  protected Object apply(Workbench on, Slice[] sets, DeferredObject[] arguments) {
    return new LongWritable(on.kernel().count(sets[0]));
  }
}
