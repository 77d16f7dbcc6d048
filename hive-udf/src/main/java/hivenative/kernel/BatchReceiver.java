package hivenative.kernel;

import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Takes a kernel's output, from inside the call that produces it. It must not use that kernel. */
public interface BatchReceiver {
  /** The columns for the kernel to fill. */
  Column[] columns();

  /** Called each time that they hold a batch. An exception ends the kernel's call too. */
  void accept(int rows) throws HiveException;
}
