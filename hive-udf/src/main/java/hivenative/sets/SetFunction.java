package hivenative.sets;

import hivenative.kernel.KernelException;
import hivenative.kernel.Release;
import hivenative.kernel.Slice;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** A scalar function whose first arguments are BINARY. It gives NULL if any of those is NULL. */
public abstract class SetFunction extends GenericUDF {
  static {
    Release.loadAllClasses();
  }

  private transient ObjectInspector[] inspectors;
  private transient Slice[] values;
  private transient Workbench bench;

  /** How many of the arguments are BINARY. */
  protected abstract int binaryArguments();

  /** Checks the number of arguments, and those that are not BINARY. Describes the result. */
  protected abstract ObjectInspector prepare(ObjectInspector[] arguments)
      throws UDFArgumentException;

  /** None of {@code binaries} is null. */
  protected abstract Object apply(Workbench on, Slice[] binaries, DeferredObject[] arguments)
      throws HiveException;

  @Override
  public final ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    ObjectInspector result = prepare(arguments);
    values = new Slice[binaryArguments()];
    for (int i = 0; i < values.length; i++) {
      SetArguments.checkBinary(this, i, arguments[i].getTypeName());
    }
    inspectors = arguments.clone();
    bench = new Workbench();
    return result;
  }

  @Override
  public final Object evaluate(DeferredObject[] arguments) throws HiveException {
    for (int i = 0; i < values.length; i++) {
      values[i] = SetArguments.bytesOf(arguments[i].get(), inspectors[i]);
      if (values[i] == null) {
        return null;
      }
    }
    try {
      return apply(bench, values, arguments);
    } catch (KernelException e) {
      throw e.checked();
    }
  }

  @Override
  public final String getDisplayString(String[] children) {
    return getStandardDisplayString(SetArguments.nameOf(this), children);
  }

  @Override
  public final void close() {
    if (bench != null) {
      bench.close();
    }
  }
}
