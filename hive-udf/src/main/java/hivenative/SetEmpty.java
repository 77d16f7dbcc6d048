package hivenative;

import hivenative.kernel.Slice;
import hivenative.sets.SetArguments;
import hivenative.sets.SetFunction;
import hivenative.sets.Workbench;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BytesWritable;

/** {@code native_set_empty}. */
@Description(
    name = "native_set_empty",
    value = "_FUNC_() - The empty set",
    extended =
        "It combines with a set of any kind.\n"
            + "Example:\n"
            + "  > SELECT native_set_count(coalesce(users, _FUNC_())) FROM daily_users;")
public final class SetEmpty extends SetFunction {
  @Override
  protected int binaryArguments() {
    return 0;
  }

  @Override
  protected ObjectInspector prepare(ObjectInspector[] arguments) throws UDFArgumentException {
    SetArguments.checkNumber(this, arguments.length == 0, "no arguments");
    return PrimitiveObjectInspectorFactory.writableBinaryObjectInspector;
  }

  @Override
  protected Object apply(Workbench on, Slice[] sets, DeferredObject[] arguments) {
    return new BytesWritable(on.emptySet());
  }
}
