package dev.drover.itest.support.pod;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Unpacks the image that Jib has built on an empty base into a folder, and runs its entry point from there. */
public record UnpackedImage(String name, JsonNode config, Path root) {
    public static UnpackedImage unpackUnder(Path folder) throws IOException {
        ChildProcess.run("tar", "-xf", ChildProcess.PROJECT.resolve("deploy/target/trial-image.tar"), "-C", folder);
        JsonNode manifest =
                Json.parse(Files.readString(folder.resolve("manifest.json"))).get(0);
        Path root = Files.createDirectory(folder.resolve("root"));
        for (JsonNode layer : manifest.path("Layers")) {
            ChildProcess.run("tar", "-xzpf", folder.resolve(layer.asText()), "-C", root);
        }
        JsonNode config = Json.parse(
                Files.readString(folder.resolve(manifest.path("Config").asText())));
        return new UnpackedImage(manifest.at("/RepoTags/0").asText(), config.path("config"), root);
    }

    public List<String> list(String field) {
        return config.path(field).valueStream().map(JsonNode::asText).toList();
    }

    /** Runs the entry point as a container would, but with the local Java. Arguments replace the image's own. */
    public ChildProcess start(Map<String, String> variables, String... arguments) {
        Map<String, String> env = new HashMap<>();
        list("Env").stream().map(each -> each.split("=", 2)).forEach(pair -> env.put(pair[0], pair[1]));
        env.putAll(variables);
        Stream<String> command = Stream.concat(
                list("Entrypoint").stream(), arguments.length == 0 ? list("Cmd").stream() : Stream.of(arguments));
        return new ChildProcess(command.map(this::local), env);
    }

    private String local(String word) {
        return word.equals("java")
                ? Path.of(System.getProperty("java.home"), "bin", "java").toString()
                : word.replace("/opt/", root + "/opt/");
    }
}
