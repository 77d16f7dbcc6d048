package hivenative.operator;

import hivenative.kernel.Pruner;
import hivenative.topn.Output;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Takes rows or batches to a pruning kernel, and gives its output back in the same form. */
abstract class PrunedInput extends Output {
  /** The operator's child. */
  interface Child {
    void process(Object rowOrBatch, int rows) throws HiveException;
  }

  final NativeTopNDesc plan;
  final Child child;

  /** Null where the library cannot be loaded. */
  final Pruner pruner;

  PrunedInput(NativeTopNDesc plan, Pruner pruner, Child child) {
    super(plan.inputTypes);
    this.plan = plan;
    this.pruner = pruner;
    this.child = child;
  }

  abstract int sizeOf(Object rowOrBatch);

  /** Gives it to the kernel. Returns how many rows went past instead, for a value's size. */
  abstract int add(Object rowOrBatch) throws HiveException;

  /** Gives it straight to the child. */
  abstract void pass(Object rowOrBatch) throws HiveException;

  /** Sends on all that is held. */
  void flush() throws HiveException {
    pruner.flush(this);
  }
}
