package hivenative.kernel;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.tez.TezContext;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNull;

/** The Tez, MapReduce or Spark task that this thread runs, or the lack of one. */
public final class Task {
  private static final String COUNTER_GROUP = "HiveNative";
  private static final Method SPARK_CONTEXT = findSparkContext();

  /** At most one of the two is set. */
  private final MapredContext hive = MapredContext.get();

  private final Object spark = sparkContext();

  private Task() {}

  /** Never null. */
  public static Task current() {
    return new Task();
  }

  /** Adds to one of the job's counters, where the engine has them. */
  public void count(String counter, long amount) {
    if (hive != null && hive.getReporter() != null) {
      hive.getReporter().incrCounter(COUNTER_GROUP, counter, amount);
    }
  }

  boolean isCurrent() {
    return hive == MapredContext.get() && spark == sparkContext();
  }

  /** Null outside Hive's tasks. */
  Configuration conf() {
    return hive == null ? null : hive.getJobConf();
  }

  boolean isMap() {
    return hive != null && hive.isMap();
  }

  boolean isTez() {
    return hive instanceof TezContext;
  }

  boolean isSpark() {
    return spark != null;
  }

  /** A session's setting in Hive and Spark, else a system property; null if neither is set. */
  String setting(String key) {
    Object value = hive != null ? conf().get(key) : null;
    if (spark != null) {
      value = call(spark, "getLocalProperty", String.class, key);
    }
    return value != null ? value.toString() : System.getProperty(key);
  }

  /** One of the local folders that the cluster gave the task, and cleans up after it. */
  String spillFolder() {
    String[] folders = {System.getProperty("java.io.tmpdir")};
    if (System.getenv("LOCAL_DIRS") != null) {
      folders = System.getenv("LOCAL_DIRS").split(",");
    } else if (System.getenv("SPARK_LOCAL_DIRS") != null) {
      folders = System.getenv("SPARK_LOCAL_DIRS").split(",");
    }
    return folders[ThreadLocalRandom.current().nextInt(folders.length)];
  }

  /** Runs the action when the task succeeds, fails or is cancelled. Outside a task, never. */
  void onEnd(Runnable action) {
    if (hive != null) {
      hive.setup(new EndOfTask(action));
    } else if (spark != null) {
      listenToSpark(action);
    }
  }

  private void listenToSpark(Runnable action) {
    ClassLoader loader = SPARK_CONTEXT.getDeclaringClass().getClassLoader();
    Class<?> type;
    try {
      type = Class.forName("org.apache.spark.util.TaskCompletionListener", false, loader);
    } catch (ClassNotFoundException e) {
      throw new KernelException("this version of Spark is not supported: " + e);
    }
    Object listener =
        Proxy.newProxyInstance(
            loader,
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getDeclaringClass() == Object.class) {
                return method.invoke(action, arguments);
              }
              action.run();
              return null;
            });
    call(spark, "addTaskCompletionListener", type, listener);
  }

  private static Method findSparkContext() {
    try {
      return Class.forName("org.apache.spark.TaskContext").getMethod("get");
    } catch (ReflectiveOperationException | LinkageError e) {
      return null;
    }
  }

  private static Object sparkContext() {
    try {
      return SPARK_CONTEXT == null || MapredContext.get() != null
          ? null
          : SPARK_CONTEXT.invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new KernelException("this version of Spark is not supported: " + e);
    }
  }

  private static Object call(Object context, String method, Class<?> type, Object argument) {
    try {
      return SPARK_CONTEXT.getDeclaringClass().getMethod(method, type).invoke(context, argument);
    } catch (ReflectiveOperationException e) {
      throw new KernelException("this version of Spark is not supported: " + e);
    }
  }

  /**
   * Hive closes a task's functions at its end, and has no other hook that all kinds of code get.
   */
  public static final class EndOfTask extends GenericUDFOPNull {
    private final Runnable action;

    private EndOfTask(Runnable action) {
      this.action = action;
    }

    @Override
    public void close() {
      action.run();
    }
  }
}
