package hivenative.kernel;

import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The budget that all kernels of one task share, and the list that frees them when it ends. */
final class TaskMemory {
  /** Weak, so that a pooled thread does not keep a closed session's classes alive. */
  private static final ThreadLocal<WeakReference<TaskMemory>> OF_THREAD = new ThreadLocal<>();

  private static final long NANOS_BETWEEN_LOOKS = 20_000_000;

  private final Task task;
  private final MemoryBudget budget;
  private final Handle handle;
  private final List<Handle> kernels = new ArrayList<>();
  private int nextSweep = 64;
  private long nextLook = System.nanoTime();

  private TaskMemory(Task task) {
    this.task = task;
    Library.load();
    budget = new MemoryBudget(task);
    handle = new Handle(this, allocate(budget.bytes), TaskMemory::release);
    task.onEnd(this::end);
  }

  static TaskMemory current() {
    WeakReference<TaskMemory> reference = OF_THREAD.get();
    TaskMemory memory = reference == null ? null : reference.get();
    if (memory == null || !memory.handle.isOpen() || !memory.task.isCurrent()) {
      memory = new TaskMemory(Task.current());
      OF_THREAD.set(new WeakReference<>(memory));
    }
    return memory;
  }

  long address() {
    return handle.address();
  }

  /**
   * Lowers the budget as the container fills up. Kernels then flush or spill at their next batch.
   */
  void watchContainer() {
    if (budget.isWatched() && System.nanoTime() - nextLook >= 0) {
      fit(address(), budget.spareBytes());
      nextLook = System.nanoTime() + NANOS_BETWEEN_LOOKS;
    }
  }

  byte[] spillFolder() {
    return task.spillFolder().getBytes(StandardCharsets.UTF_8);
  }

  synchronized void adopt(Handle kernel) {
    if (kernels.size() >= nextSweep) {
      kernels.removeIf(earlier -> !earlier.isOpen());
      nextSweep = 2 * kernels.size() + 64;
    }
    kernels.add(kernel);
  }

  private synchronized void end() {
    kernels.forEach(Handle::free);
    kernels.clear();
    try {
      task.count("PEAK_NATIVE_BYTES", peak(address()));
      task.count("SPILLED_BYTES", spilled(address()));
      task.count("NATIVE_TASKS", 1);
    } finally {
      handle.free();
    }
  }

  private static native long allocate(long budget);

  private static native void release(long address);

  private native void fit(long address, long spare);

  private native long peak(long address);

  private native long spilled(long address);
}
