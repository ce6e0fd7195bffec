package dev.drover.benchmark.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a process's CPU time, memory and thread count from Linux. */
public record ProcessUsage(ProcessHandle process) {
    /** Finds the one child of this JVM that runs the given program. */
    public static ProcessUsage ofChild(Path program) {
        return new ProcessUsage(ProcessHandle.current()
                .children()
                .filter(child -> child.info().command().orElse("").endsWith("/" + program.getFileName()))
                .reduce((one, other) -> {
                    throw new IllegalStateException("more than one " + program + " is running");
                })
                .orElseThrow());
    }

    public double cpuSeconds() {
        return process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
    }

    public double residentMebibytes() {
        return status("VmRSS") / 1024.0;
    }

    /** Returns the resident memory without the pages of mapped files, which the system can take back. */
    public double ownMebibytes() {
        return status("RssAnon") / 1024.0;
    }

    public double peakMebibytes() {
        return status("VmHWM") / 1024.0;
    }

    long threads() {
        return status("Threads");
    }

    private long status(String key) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                    .filter(line -> line.startsWith(key + ":"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .findFirst()
                    .orElseThrow(IOException::new);
        } catch (IOException e) {
            throw new IllegalStateException("process " + process.pid() + " has ended", e);
        }
    }
}
