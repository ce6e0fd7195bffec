package dev.drover.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.kube.auth.ClientCertificate;
import dev.drover.kube.auth.RefreshingToken.Credential;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;

/**
 * Runs a program that speaks client-go's ExecCredential protocol. fabric8's runner passes the arguments through a
 * shell, mixes the program's warnings into its output, and logs that output on failure. No message here quotes it.
 *
 * @param installHint what to do if the program is missing
 */
record ExecPlugin(String displayName, Duration limit, String remedy, String installHint) {
    static final String INSTALL_HINT = "install it, or correct its path";
    static final String INFO_VARIABLE = "KUBERNETES_EXEC_INFO";

    /** The number of bytes that any pipe accepts without waiting for a reader. */
    static final int MAX_INPUT = 4096;

    private static final int MAX_OUTPUT = 1 << 20;

    static ObjectNode request(String apiVersion) {
        ObjectNode request = Json.object().put("apiVersion", apiVersion).put("kind", "ExecCredential");
        request.putObject("spec").put("interactive", false);
        return request;
    }

    /** Blocks, and returns the status of the ExecCredential that the program prints. */
    JsonNode run(ProcessBuilder command, String input) {
        Process process;
        try {
            process = command.start();
        } catch (IOException | IllegalArgumentException e) {
            throw new DroverException(displayName + " cannot be started; " + installHint);
        }
        try (InputStream out = process.getInputStream()) {
            writeInput(process, input);
            byte[] output = readOutput(process, out);
            if (process.exitValue() != 0) {
                throw failure("failed with exit code " + process.exitValue());
            }
            return status(output);
        } catch (IOException e) {
            throw failure("gave no answer");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DroverException(displayName + " was interrupted", e);
        } finally {
            List<ProcessHandle> children =
                    process.isAlive() ? process.descendants().toList() : List.of();
            process.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static void writeInput(Process process, String input) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        } catch (IOException expected) {
            // Most programs do not read their input, and may have ended already.
        }
    }

    /** Reads the output without blocking, since a child that outlives the program could keep the pipe open. */
    private byte[] readOutput(Process process, InputStream out) throws IOException, InterruptedException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        long start = System.nanoTime();
        boolean hasEnded;
        do {
            hasEnded = process.waitFor(20, MILLISECONDS);
            while (out.available() > 0) {
                output.writeBytes(out.readNBytes(out.available()));
                if (output.size() > MAX_OUTPUT) {
                    throw failure("printed more than 1 MiB");
                }
            }
            if (!hasEnded && System.nanoTime() - start > limit.toNanos()) {
                throw failure("did not end within " + limit.toSeconds() + " s");
            }
        } while (!hasEnded);
        return output.toByteArray();
    }

    private JsonNode status(byte[] output) {
        try {
            return KubeconfigDocument.parse(output, displayName).path("status");
        } catch (DroverException e) {
            throw failure("printed no ExecCredential");
        }
    }

    Credential credential(JsonNode status) {
        String token = KubeconfigSettings.token(status.path("token").asText(), displayName);
        Optional<ClientCertificate> certificate = certificate(status);
        if (token.isEmpty() && certificate.isEmpty()) {
            throw failure("gave no token and no client certificate");
        }
        String stated = status.path("expirationTimestamp").asText();
        try {
            Instant end = stated.isEmpty()
                    ? Instant.MAX
                    : OffsetDateTime.parse(stated).toInstant();
            Optional<Instant> earlierEnd =
                    certificate.map(ClientCertificate::expiry).filter(end::isAfter);
            return new Credential(token, earlierEnd.orElse(end), certificate);
        } catch (DateTimeParseException e) {
            throw failure("gave an expirationTimestamp that is no time");
        }
    }

    private Optional<ClientCertificate> certificate(JsonNode status) {
        String chain = status.path("clientCertificateData").asText();
        String key = status.path("clientKeyData").asText();
        return chain.isBlank()
                ? Optional.empty()
                : Optional.of(ClientCertificate.parse(chain.getBytes(UTF_8), key.getBytes(UTF_8), displayName));
    }

    private DroverException failure(String what) {
        return new DroverException(displayName + " " + what + "; " + remedy);
    }
}
