package hivenative.kernel;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * Loads the native library from the jar.
 *
 * <p>A JVM binds a library file to one class loader, and every Hive session has its own. So each
 * load extracts a copy into a new private folder, and deletes it once it is mapped. A folder that
 * is full or mounted noexec is passed over for the next.
 */
public final class Library {
  /** System property: load this file instead of the one in the jar. */
  static final String PATH_PROPERTY = "hivenative.library.path";

  /** System property: extract into this folder, and no other. */
  static final String FOLDER_PROPERTY = "hivenative.library.dir";

  private static boolean loaded;

  private Library() {}

  /** Loads the library unless it is loaded. A failure is tried again by the next call. */
  public static synchronized void load() {
    if (loaded) {
      return;
    }
    List<String> failures = new ArrayList<>();
    String explicit = System.getProperty(PATH_PROPERTY);
    if (!(explicit == null ? loadCopy(Release.LIBRARY, failures) : loadFile(explicit, failures))) {
      throw unusable(String.join("; ", failures));
    }
    if (!builtVersion().equals(Release.VERSION)) {
      throw unusable("it is version " + builtVersion() + ", and the jar " + Release.VERSION);
    }
    loaded = true;
  }

  /** The version, and the platform and instruction set of this JVM. */
  public static String describe() {
    load();
    return "hive-native "
        + Release.VERSION
        + " ("
        + Release.PLATFORM
        + ", "
        + instructionSet()
        + ")";
  }

  /** The native memory that all kernels of this class loader hold. */
  public static long liveBytes() {
    load();
    return heldBytes();
  }

  /** A JVM binds a file to one class loader, so a second session needs a copy of it. */
  private static boolean loadFile(String name, List<String> failures) {
    File file = new File(name).getAbsoluteFile();
    try {
      System.load(file.toString());
      return true;
    } catch (LinkageError e) {
      failures.add(PATH_PROPERTY + "=" + name + ": " + e.getMessage());
    }
    try {
      return file.isFile() && loadCopy(file.toURI().toURL(), failures);
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean loadCopy(URL library, List<String> failures) {
    if (library == null) {
      failures.add("the jar has no library for " + Release.PLATFORM);
      return false;
    }
    for (String folder : folders()) {
      try {
        loadThrough(library, Paths.get(folder).toAbsolutePath());
        return true;
      } catch (IOException | LinkageError e) {
        failures.add("through " + folder + ": " + e);
      }
    }
    return false;
  }

  private static Iterable<String> folders() {
    String chosen = System.getProperty(FOLDER_PROPERTY);
    if (chosen != null) {
      return Collections.singleton(chosen);
    }
    return new LinkedHashSet<>(
        Arrays.asList(
            System.getProperty("java.io.tmpdir"),
            System.getProperty("user.dir"),
            System.getProperty("user.home")));
  }

  private static void loadThrough(URL library, Path parent) throws IOException {
    Path folder = Files.createTempDirectory(parent, "hivenative-");
    Path file = folder.resolve("libhivenative-" + Release.VERSION + ".so");
    try {
      URLConnection connection = library.openConnection();
      // A cached jar is shared with other sessions, which may close it under us.
      connection.setUseCaches(false);
      try (InputStream packaged = connection.getInputStream()) {
        Files.copy(packaged, file);
      }
      System.load(file.toString());
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }

  private static KernelException unusable(String causes) {
    return new KernelException(
        String.format(
            "cannot load the native library on %s: %s. It needs Linux with glibc 2.17 or later, and"
                + " a folder that allows execution, which -D%s=FOLDER in the JVM's options names."
                + " To run count(DISTINCT) without the plugin: SET hivenative.mode=off",
            host(), causes, FOLDER_PROPERTY));
  }

  private static String host() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return e.getMessage();
    }
  }

  private static native String builtVersion();

  private static native String instructionSet();

  private static native long heldBytes();
}
