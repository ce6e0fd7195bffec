package dev.drover.cli.join;

import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/** A file, pipe or standard output to write credentials to, which has been checked to be writable. */
sealed interface CredentialOutput {
    String RETRY = "; the hub has the credentials, so join again, without --rotate";

    /** The resolved path, which is equal for two names of one destination. */
    Path place();

    void write(String text);

    default boolean mayBeStdout() {
        return !(this instanceof PrivateFile);
    }

    /** What to call the destination in a line that the user is meant to paste. */
    default String shellName() {
        return this instanceof PrivateFile file ? Terminal.quoted(file.given()) : "FILE";
    }

    static CredentialOutput at(Path given, PrintWriter out) {
        if (given.toString().equals("-") || given.equals(Standard.PLACE)) {
            return new Standard(out);
        }
        try {
            if (Files.notExists(given)) {
                Path folder = Objects.requireNonNull(given.toAbsolutePath().getParent());
                return PrivateFile.checked(given, folder.toRealPath().resolve(given.getFileName()));
            }
            BasicFileAttributes found = Files.readAttributes(given, BasicFileAttributes.class);
            if (found.isDirectory()) {
                throw new IOException("it is a folder");
            }
            if (!Files.isWritable(given)) {
                throw new AccessDeniedException(given.toString());
            }
            return found.isRegularFile() ? PrivateFile.checked(given, given.toRealPath()) : new Pipe(given);
        } catch (IOException e) {
            throw new DroverException(errorMessage(given, e));
        }
    }

    private static String errorMessage(Path given, IOException failure) {
        String why = failure.getMessage();
        if (failure instanceof NoSuchFileException) {
            why = "its folder does not exist";
        } else if (failure instanceof AccessDeniedException) {
            why = "permission denied";
        } else if (failure instanceof FileSystemException refusal) {
            why = refusal.getReason();
        }
        return "cannot write " + Terminal.quoted(given) + " (" + why + ")";
    }

    record Standard(PrintWriter out) implements CredentialOutput {
        private static final Path PLACE = Path.of("/dev/stdout");

        @Override
        public Path place() {
            return PLACE;
        }

        @Override
        public void write(String text) {
            out.print(text);
            // The writer may wrap System.out, which does not pass its errors on.
            if (out.checkError() || System.out.checkError()) {
                throw new DroverException("cannot write to standard output" + RETRY);
            }
        }
    }

    /** A pipe or a device, which is written in place because it cannot be replaced. */
    record Pipe(Path place) implements CredentialOutput {
        @Override
        public void write(String text) {
            try {
                Files.writeString(place, text, StandardOpenOption.WRITE);
            } catch (IOException e) {
                throw new DroverException(errorMessage(place, e) + RETRY);
            }
        }
    }

    /** A regular file, which is replaced atomically by a file that only its owner can read. */
    record PrivateFile(Path given, Path place) implements CredentialOutput {
        private static final long LARGEST_KUBECONFIG = 16 << 20;

        private static PrivateFile checked(Path given, Path place) throws IOException {
            if (Files.exists(place)
                    && Files.size(place) <= LARGEST_KUBECONFIG
                    && AgentFiles.isOtherKubeconfig(Files.readString(place, StandardCharsets.ISO_8859_1))) {
                throw new IOException("it is a kubeconfig, and not an agent's; name a new file");
            }
            PrivateFile file = new PrivateFile(given, place);
            Files.delete(file.temporary());
            return file;
        }

        @Override
        public void write(String text) {
            try {
                Path temporary = temporary();
                try {
                    Files.writeString(temporary, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                    Files.move(temporary, place, StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(temporary);
                }
            } catch (IOException e) {
                throw new DroverException(errorMessage(given, e) + RETRY);
            }
        }

        /** Java gives a temporary file the mode 0600. */
        private Path temporary() throws IOException {
            return Files.createTempFile(Objects.requireNonNull(place.getParent()), ".drover-", ".part");
        }
    }
}
