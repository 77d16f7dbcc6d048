package hivenative.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hivenative.Aggregates;
import hivenative.Jvm;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryTest {
  @TempDir Path folder;

  /** What a session or a task does with the jar. */
  public static final class Count implements Callable<Long> {
    @Override
    public Long call() throws Exception {
      return Aggregates.countOf(Aggregates.LONGS, 1L, 1L, 2L);
    }

    public static void main(String[] arguments) throws Exception {
      System.out.println("count=" + new Count().call());
    }
  }

  /** Like a Hive session's loader: its own copy of our classes, over the server's Hive. */
  private static URLClassLoader session() throws Exception {
    URL tests = Count.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader server =
        new ClassLoader(LibraryTest.class.getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("hivenative.")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }

          @Override
          public URL getResource(String name) {
            return name.startsWith("hivenative/") ? null : super.getResource(name);
          }
        };
    return new URLClassLoader(new URL[] {Jvm.JAR.toURI().toURL(), tests}, server);
  }

  private static Object countIn(ClassLoader loader) throws Exception {
    return ((Callable<?>) loader.loadClass(Count.class.getName()).getConstructor().newInstance())
        .call();
  }

  private static long mappedCopies() throws Exception {
    return Files.readAllLines(Paths.get("/proc/self/maps")).stream()
        .filter(line -> line.contains("libhivenative-") && line.contains(" r-xp "))
        .count();
  }

  @Test
  void twoLiveSessionsEachLoadTheLibrary() throws Exception {
    try (URLClassLoader first = session();
        URLClassLoader second = session()) {
      assertEquals(2L, countIn(first));
      assertEquals(2L, countIn(second));
      assertEquals(2L, countIn(first));
    }
  }

  @Test
  void closedSessionsLeaveNoFileAndAreUnloaded() throws Exception {
    System.setProperty(Library.FOLDER_PROPERTY, folder.toString());
    try {
      for (int i = 0; i < 50; i++) {
        try (URLClassLoader loader = session()) {
          assertEquals(2L, countIn(loader));
        }
      }
    } finally {
      System.clearProperty(Library.FOLDER_PROPERTY);
    }
    assertArrayEquals(new String[0], folder.toFile().list());
    for (int i = 0; i < 100 && mappedCopies() > 1; i++) {
      System.gc();
      Thread.sleep(100);
    }
    assertTrue(mappedCopies() <= 1, mappedCopies() + " copies are still mapped");
  }

  /** Runs with {@code noexec} as a real noexec mount, in a mount namespace of its own. */
  private String countWithFolders(String temporary, String others) throws Exception {
    Path noexec = Files.createDirectory(folder.resolve("noexec"));
    Files.createDirectory(folder.resolve("usable"));
    List<String> wrapper = new ArrayList<>(Arrays.asList("unshare", "--map-root-user", "--mount"));
    String script = "mount -t tmpfs -o noexec none \"$0\" && cd \"$1\" && shift && exec \"$@\"";
    wrapper.addAll(
        Arrays.asList("sh", "-c", script, noexec.toString(), folder.resolve(others).toString()));
    List<String> options =
        Arrays.asList(
            "-Djava.io.tmpdir=" + folder.resolve(temporary),
            "-Duser.home=" + folder.resolve("missing"));
    return Jvm.run(wrapper, options, Count.class);
  }

  @Test
  void aNoexecTempFolderIsPassedOver() throws Exception {
    String output = countWithFolders("noexec", "usable");
    assertTrue(output.contains("count=2"), output);
    assertArrayEquals(new String[0], folder.resolve("usable").toFile().list());
  }

  @Test
  void whereNoFolderServesOneMessageNamesEachTry() throws Exception {
    String output = countWithFolders("noexec", "noexec");
    for (String expected :
        Arrays.asList(
            "through " + folder.resolve("noexec"),
            "through " + folder.resolve("missing"),
            "-Dhivenative.library.dir=",
            "hivenative.mode=off")) {
      assertTrue(output.contains(expected), output);
    }
    assertFalse(output.contains("Caused by"), output);
  }

  @Test
  void anExplicitPathServesTwoSessions() throws Exception {
    Path library = folder.resolve("own.so");
    try (InputStream packaged = Release.LIBRARY.openStream()) {
      Files.copy(packaged, library);
    }
    System.setProperty(Library.PATH_PROPERTY, library.toString());
    try {
      twoLiveSessionsEachLoadTheLibrary();
    } finally {
      System.clearProperty(Library.PATH_PROPERTY);
    }
  }

  @Test
  void aWrongExplicitPathDoesNotFallBack() throws Exception {
    String option = "-D" + Library.PATH_PROPERTY + "=" + folder.resolve("none.so");
    String output =
        Jvm.run(Collections.emptyList(), Collections.singletonList(option), Count.class);
    assertTrue(
        output.contains("cannot load the native library") && output.contains("none.so"), output);
  }
}
