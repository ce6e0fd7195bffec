package dev.drover.itest.support.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Creates a folder for each volume of a pod, from what the cluster holds. All pods share the folder of a claim. */
record PodVolumes(TestCluster host, String namespace, PodNetwork network, Path folder) {
    /** Returns the folders by the names of the volumes. */
    Map<String, Path> of(JsonNode pod) {
        Map<String, Path> folders = new HashMap<>();
        try {
            for (JsonNode volume : pod.path("volumes")) {
                folders.put(volume.path("name").asText(), make(pod, volume));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return folders;
    }

    private Path make(JsonNode pod, JsonNode volume) throws IOException {
        if (volume.has("persistentVolumeClaim")) {
            JsonNode claim = read("PersistentVolumeClaim", volume.at("/persistentVolumeClaim/claimName"));
            return Files.createDirectories(
                    folder.resolve(claim.at("/metadata/uid").asText()));
        }
        Path made = Files.createTempDirectory(folder, volume.path("name").asText());
        if (volume.has("secret")) {
            JsonNode secret = read("Secret", volume.at("/secret/secretName"));
            fill(
                    made,
                    volume.path("secret"),
                    secret,
                    text -> new String(Base64.getDecoder().decode(text), UTF_8));
        } else if (volume.has("configMap")) {
            fill(made, volume.path("configMap"), read("ConfigMap", volume.at("/configMap/name")), text -> text);
        } else if (volume.findValue("serviceAccountToken") != null) {
            writeAccount(made, pod.path("serviceAccountName").asText());
        } else if (!volume.has("emptyDir")) {
            throw new AssertionError("no folder can be made of " + volume);
        }
        return made;
    }

    private void fill(Path made, JsonNode source, JsonNode object, UnaryOperator<String> decode) throws IOException {
        Map<String, String> keys = new HashMap<>();
        source.path("items")
                .forEach(item ->
                        keys.put(item.path("path").asText(), item.path("key").asText()));
        if (keys.isEmpty()) {
            object.path("data").fieldNames().forEachRemaining(key -> keys.put(key, key));
        }
        for (Map.Entry<String, String> file : keys.entrySet()) {
            String text =
                    decode.apply(object.path("data").required(file.getValue()).asText());
            Files.writeString(made.resolve(file.getKey()), network.rewriteServiceAddresses(text));
        }
    }

    /** A process cannot be given the path where Drover looks for the token, so a kubeconfig leads there. */
    private void writeAccount(Path made, String account) throws IOException {
        Files.writeString(
                made.resolve("token"),
                host.kubectl("create", "token", account, "--namespace", namespace)
                        .orFail());
        JsonNode kubeconfig = TestCluster.yaml(Files.readString(host.kubeconfig()));
        ((ObjectNode) kubeconfig.at("/users/0")).putObject("user").put("tokenFile", "token");
        Files.writeString(made.resolve("kubeconfig"), Json.write(kubeconfig));
    }

    private JsonNode read(String kind, JsonNode name) {
        ObjectRef ref = new ObjectRef("v1", kind, namespace, name.asText());
        host.uid(ref);
        return host.get(ref);
    }
}
