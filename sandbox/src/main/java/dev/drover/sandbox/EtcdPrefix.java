package dev.drover.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads and replaces one cluster's keys in the shared etcd, for a backup. A snapshot of etcd itself would take every
 * other cluster back too.
 */
record EtcdPrefix(Path etcdctl, SandboxDirectory folder, String prefix) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final byte[] NO_INPUT = new byte[0];

    Map<String, byte[]> read() {
        Map<String, byte[]> entries = new HashMap<>();
        try {
            JsonNode listing = JSON.readTree(run(NO_INPUT, "get", "--write-out=json", "--prefix", prefix));
            for (JsonNode entry : listing.path("kvs")) {
                String key = new String(entry.path("key").binaryValue(), StandardCharsets.UTF_8);
                entries.put(key, entry.path("value").binaryValue());
            }
        } catch (IOException e) {
            throw new SandboxException("cannot read what etcdctl printed: " + e.getMessage(), e);
        }
        return entries;
    }

    /** Leaves exactly these entries. The cluster's API server must be stopped. */
    void replace(Map<String, byte[]> entries) {
        Map<String, byte[]> present = read();
        present.keySet().stream().filter(key -> !entries.containsKey(key)).forEach(key -> run(NO_INPUT, "del", key));
        entries.forEach((key, value) -> {
            if (!Arrays.equals(value, present.get(key))) {
                run(value, "put", key);
            }
        });
    }

    private byte[] run(byte[] input, String... arguments) {
        if (!HostEnvironment.isProgram(etcdctl)) {
            throw new SandboxException("a backup needs etcdctl beside etcd; put it at " + etcdctl);
        }
        List<String> command = new ArrayList<>(
                List.of(etcdctl.toString(), "--endpoints=" + ProcessBackend.ETCD_URL, "--command-timeout=60s"));
        command.addAll(List.of(arguments));
        Path errors = folder.logs().resolve("etcdctl.log");
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.state().toFile()).redirectError(errors.toFile());
        // etcdctl reads these as flags, and they are meant for some other etcd.
        builder.environment().keySet().removeIf(name -> name.startsWith("ETCDCTL_"));
        try {
            Process process = builder.start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input);
            }
            byte[] output = process.getInputStream().readAllBytes();
            if (process.waitFor() != 0) {
                throw new IOException(Files.readString(errors).strip());
            }
            return output;
        } catch (IOException e) {
            throw new SandboxException("etcdctl " + arguments[0] + " failed: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException("etcdctl " + arguments[0] + " was interrupted", e);
        }
    }
}
