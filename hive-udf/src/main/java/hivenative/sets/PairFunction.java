package hivenative.sets;

import hivenative.kernel.Slice;
import hivenative.kernel.StoredSets.Operator;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BytesWritable;

/** Combines two sets. */
public abstract class PairFunction extends SetFunction {
  /** A method, not a field: Kryo may resolve a class of ours to an earlier session's copy. */
  protected abstract Operator operator();

  @Override
  protected final int binaryArguments() {
    return 2;
  }

  @Override
  protected final ObjectInspector prepare(ObjectInspector[] arguments) throws UDFArgumentException {
    SetArguments.checkNumber(this, arguments.length == 2, "two sets");
    return PrimitiveObjectInspectorFactory.writableBinaryObjectInspector;
  }

  @Override
  protected final Object apply(Workbench on, Slice[] sets, DeferredObject[] arguments) {
    return new BytesWritable(on.kernel().combine(operator(), Arrays.asList(sets)));
  }
}
