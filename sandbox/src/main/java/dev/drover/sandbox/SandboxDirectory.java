package dev.drover.sandbox;

import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Creates and removes a sandbox's folder: kubeconfigs at the top, {@code logs}, and a hidden folder for the rest. */
record SandboxDirectory(Path root) {
    private static final Set<PosixFilePermission> PRIVATE_FOLDER = PosixFilePermissions.fromString("rwx------");
    private static final Set<PosixFilePermission> PRIVATE_FILE = PosixFilePermissions.fromString("rw-------");

    SandboxDirectory {
        root = root.toAbsolutePath().normalize();
    }

    Path kubeconfig(String cluster) {
        return root.resolve(cluster + ".kubeconfig");
    }

    /** Returns the file with the settings of the sandbox's gateway, as a shell script. */
    Path gatewayScript() {
        return root.resolve("gateway.env");
    }

    Path gatewayCertificates() {
        return state().resolve("gateway");
    }

    Path logs() {
        return root.resolve("logs");
    }

    /** Returns the hidden folder, whose presence marks the root as a sandbox's. */
    Path state() {
        return root.resolve(".drover-sandbox");
    }

    /** Returns the processes of etcd and the Kubernetes servers. */
    ChildProcesses servers() {
        return new ChildProcesses(state().resolve("servers"), logs());
    }

    /** Returns the processes that outlive the command that started them: the daemon, and the demo's own. */
    ChildProcesses background() {
        return new ChildProcesses(state().resolve("background"), logs());
    }

    boolean isClaimed() {
        return Files.isDirectory(state(), LinkOption.NOFOLLOW_LINKS);
    }

    /** Whether the process that claimed the folder is another than this one, and still runs. */
    boolean isClaimedByAnother() {
        return ProcessId.read(state().resolve("claimant"))
                .flatMap(ProcessId::find)
                .filter(process -> !process.equals(ProcessHandle.current()))
                .isPresent();
    }

    /** Takes a missing or empty folder, and closes it to other users. */
    void claim() {
        try {
            Files.createDirectories(root);
            if (!entries(root).isEmpty()) {
                throw new FileAlreadyExistsException(root.toString());
            }
            Files.setPosixFilePermissions(root, PRIVATE_FOLDER);
            Files.createDirectory(state(), asFileAttribute(PRIVATE_FOLDER));
            ProcessId self = ProcessId.of(ProcessHandle.current());
            write(state().resolve("claimant"), self.text());
            for (Path folder : List.of(logs(), state().resolve("servers"), state().resolve("background"))) {
                Files.createDirectory(folder, asFileAttribute(PRIVATE_FOLDER));
            }
        } catch (FileAlreadyExistsException e) {
            throw new SandboxException(root + " is not an empty folder; empty it, or give the sandbox another", e);
        } catch (IOException e) {
            throw new SandboxException("cannot make a sandbox in " + root + "; give it a folder of your own", e);
        }
    }

    /** Removes the sandbox's own files, and the folder if nothing else is in it. */
    void remove() {
        if (!isClaimed()) {
            return;
        }
        try {
            for (Path file : entries(root)) {
                if (file.getFileName().toString().matches("(hub|edge-\\d+)\\.kubeconfig|gateway\\.env")) {
                    Files.deleteIfExists(file);
                }
            }
            deleteTree(logs());
            deleteTree(state());
            if (entries(root).isEmpty() && !Files.isSymbolicLink(root)) {
                Files.deleteIfExists(root);
            }
        } catch (IOException e) {
            throw new SandboxException("cannot remove the sandbox's files in " + root + ": " + e.getMessage(), e);
        }
    }

    static void write(Path file, String text) {
        write(file, text, StandardOpenOption.TRUNCATE_EXISTING);
    }

    /** Writes a file that only the user can read, from its first byte on. */
    static void write(Path file, String text, StandardOpenOption mode) {
        Set<StandardOpenOption> options = Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, mode);
        try (Writer out = Channels.newWriter(
                Files.newByteChannel(file, options, asFileAttribute(PRIVATE_FILE)), StandardCharsets.UTF_8)) {
            out.write(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Deletes a folder and its contents, and follows no symbolic link. */
    static void deleteTree(Path top) throws IOException {
        if (Files.exists(top, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> files = Files.walk(top)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private static List<Path> entries(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
