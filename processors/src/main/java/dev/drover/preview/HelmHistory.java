package dev.drover.preview;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.http.KubeClient;
import dev.drover.spi.HelmRecord;
import dev.drover.spi.HelmRelease;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/**
 * Helm's records of one release on the hub, and the record that its next install or upgrade would add.
 *
 * @param records the release's Secrets, newest first
 */
record HelmHistory(HelmRelease release, List<ObjectNode> records) {
    /** A record's manifest is read as YAML, which takes JSON's escapes but not every character. */
    private static final ObjectWriter ASCII = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build()
            .writer();

    static HelmHistory read(KubeClient hub, ApiDiscovery served, HelmRelease release) {
        String selector = "owner=helm,name=" + release.name();
        return new HelmHistory(
                release,
                hub.listLabelled(served.find(Kind.SECRET).orElseThrow(), release.namespace(), selector).join().stream()
                        .sorted(Comparator.comparingInt(HelmHistory::number).reversed())
                        .toList());
    }

    /** The status of the newest revision; empty if there is none. */
    String status() {
        return records.isEmpty() ? "" : status(records.get(0));
    }

    /** The manifest that an upgrade starts from: the deployed revision's, or else the newest. Empty for an install. */
    Optional<String> currentManifest() {
        if (records.isEmpty() || status().equals("uninstalled")) {
            return Optional.empty();
        }
        ObjectNode current = records.stream()
                .filter(secret -> status(secret).equals("deployed"))
                .findFirst()
                .orElse(records.get(0));
        return Optional.of(HelmRecord.read(current)
                .orElseThrow(() -> new DroverException("Helm's record " + ObjectKey.of(current)
                        + " is damaged, so what the release holds now is unknown"))
                .manifest());
    }

    /** The Secret of a next, deployed revision. Policies look up in it the objects outside the release's namespace. */
    ObjectNode nextRecord(List<ObjectNode> templates, List<ObjectNode> hooks) {
        int number = records.isEmpty() ? 1 : number(records.get(0)) + 1;
        ObjectNode secret =
                Json.object().put("apiVersion", "v1").put("kind", "Secret").put("type", "helm.sh/release.v1");
        secret.putObject("metadata")
                .put("namespace", release.namespace())
                .put("name", "sh.helm.release.v1." + release.name() + ".v" + number)
                .putObject("labels")
                .put("owner", "helm")
                .put("name", release.name())
                .put("status", "deployed")
                .put("version", String.valueOf(number));
        secret.putObject("data").put("release", Json.base64(encode(templates, hooks)));
        return secret;
    }

    private static String encode(List<ObjectNode> templates, List<ObjectNode> hooks) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream compressed = new GZIPOutputStream(bytes)) {
            ObjectNode record = Json.object().put("manifest", documents(templates));
            record.putArray("hooks").addObject().put("manifest", documents(hooks));
            compressed.write(ASCII.writeValueAsBytes(record));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static String documents(List<ObjectNode> objects) throws IOException {
        StringBuilder text = new StringBuilder();
        for (ObjectNode object : objects) {
            text.append("---\n").append(ASCII.writeValueAsString(object)).append('\n');
        }
        return text.toString();
    }

    private static int number(JsonNode secret) {
        return secret.at("/metadata/labels/version").asInt();
    }

    private static String status(JsonNode secret) {
        return secret.at("/metadata/labels/status").asText();
    }
}
