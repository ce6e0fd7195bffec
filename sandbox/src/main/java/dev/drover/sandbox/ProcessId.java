package dev.drover.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** Identifies a process by its pid and start time, since the system reuses a pid. */
record ProcessId(long pid, long startMillis) {
    /** Linux works start times out from the time of boot, which two readers may round differently. */
    private static final long TOLERANCE_MILLIS = 1500;

    static ProcessId of(ProcessHandle process) {
        Instant start = process.info().startInstant().orElse(Instant.EPOCH);
        return new ProcessId(process.pid(), start.toEpochMilli());
    }

    /** Reads a pid file. The result is empty if the file is missing or only partly written. */
    static Optional<ProcessId> read(Path file) {
        try {
            String[] words = Files.readString(file).split(" ", 2);
            return words.length == 2
                    ? Optional.of(new ProcessId(Long.parseLong(words[0]), Long.parseLong(words[1])))
                    : Optional.empty();
        } catch (NoSuchFileException | NumberFormatException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String text() {
        return pid + " " + startMillis;
    }

    /** The process, if it still runs. */
    Optional<ProcessHandle> find() {
        return ProcessHandle.of(pid)
                .filter(process -> Math.abs(of(process).startMillis - startMillis) <= TOLERANCE_MILLIS)
                // A zombie keeps its pid until its parent reaps it, but loses its command at once.
                .filter(process -> process.info().command().isPresent());
    }
}
