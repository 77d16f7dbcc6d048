package hivenative;

import hivenative.kernel.KernelException;
import hivenative.kernel.Library;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;

/** {@code native_version}. Not deterministic, so that Hive runs it on the workers too. */
@Description(
    name = "native_version",
    value = "_FUNC_() - The plugin's version, and the platform and instruction set where it ran",
    extended = "Example:\n  > SELECT _FUNC_();\n  hive-native 1.2.3 (linux-x86_64, avx2)")
@UDFType(deterministic = false)
public final class Version extends GenericUDF {
  private transient Text description;

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    if (arguments.length != 0) {
      throw new UDFArgumentLengthException("native_version takes no arguments");
    }
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    try {
      description = description != null ? description : new Text(Library.describe());
    } catch (KernelException e) {
      throw e.checked();
    }
    return description;
  }

  @Override
  public String getDisplayString(String[] children) {
    return "native_version()";
  }
}
