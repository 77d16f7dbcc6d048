package hivenative.kernel;

/**
 * Owns one kernel, for one thread at a time. Its memory counts against the current task's budget,
 * and is freed by {@link #close}, at the end of the task, or once this object is garbage.
 *
 * <p>Subclasses declare their natives as instance methods: the reference that JNI holds is what
 * keeps the object from being freed during a call.
 */
public abstract class NativeObject implements AutoCloseable {
  private final TaskMemory memory;
  private final Handle handle;

  NativeObject() {
    memory = TaskMemory.current();
    handle = new Handle(this, allocate(memory.address()), NativeObject::free);
    memory.adopt(handle);
  }

  /** For each call into the kernel. */
  final long address() {
    memory.watchContainer();
    return handle.address();
  }

  final byte[] spillFolder() {
    return memory.spillFolder();
  }

  /** False once it is closed, which the end of its task does too. */
  public final boolean isOpen() {
    return handle.isOpen();
  }

  /** May be called again. */
  @Override
  public final void close() {
    handle.free();
  }

  private static native long allocate(long memory);

  private static native void free(long address);
}
