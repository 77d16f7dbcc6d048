package hivenative.sets;

import hivenative.kernel.Slice;
import hivenative.kernel.StoredSets;
import hivenative.kernel.StoredSets.Operator;
import java.util.Collections;

/**
 * One function's kernel, opened on first use, and the room for the sets that wait in its groups: on
 * the heap up to an allowance, and past that in the kernel's file.
 */
public final class Workbench {
  /** Smaller sets are not worth a read from the file. Hive is told their size, and flushes. */
  private static final int SMALLEST_PARKED = 1024;

  private StoredSets kernel;
  private long allowance;
  private long onHeap;
  private long parkedSets;

  /** A new one after the end of a task has closed the last. */
  public StoredSets kernel() {
    if (kernel == null || !kernel.isOpen()) {
      kernel = new StoredSets();
      allowance = -1;
      onHeap = 0;
      parkedSets = 0;
    }
    return kernel;
  }

  /** The one encoding of the empty set. */
  public byte[] emptySet() {
    return kernel().combine(Operator.OR, Collections.emptyList());
  }

  /** Keeps a set until {@link #release}. A {@code borrowed} one is copied. */
  Slice hold(Slice set, boolean borrowed) {
    StoredSets open = kernel();
    allowance = allowance < 0 ? StoredSets.heapAllowance() : allowance;
    if (set.length() >= SMALLEST_PARKED && onHeap + set.length() > allowance) {
      parkedSets++;
      return open.park(set);
    }
    onHeap += set.length();
    return borrowed ? Slice.of(set.copy()) : set;
  }

  void release(Slice set) {
    if (set.isOnHeap()) {
      onHeap -= set.length();
    } else if (--parkedSets == 0 && kernel.isOpen()) {
      kernel.dropParked();
    }
  }

  /** Frees the kernel. */
  public void close() {
    if (kernel != null) {
      kernel.close();
    }
  }
}
