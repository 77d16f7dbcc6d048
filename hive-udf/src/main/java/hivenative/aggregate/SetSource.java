package hivenative.aggregate;

import java.lang.ref.WeakReference;
import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Gives an aggregate its {@link BufferSets}, made on first use. Only buffers keep them alive, so an
 * evaluator that outlives its buffers, or that only plans, holds no native memory.
 */
final class SetSource {
  private final List<TypeInfo> keyTypes;
  private WeakReference<BufferSets> current = new WeakReference<>(null);

  SetSource(List<TypeInfo> keyTypes) {
    this.keyTypes = keyTypes;
  }

  BufferSets get() {
    BufferSets sets = current.get();
    if (sets == null || !sets.isOpen()) {
      sets = new BufferSets(keyTypes);
      current = new WeakReference<>(sets);
    }
    return sets;
  }

  void close() {
    BufferSets sets = current.get();
    if (sets != null) {
      sets.close();
    }
  }
}
