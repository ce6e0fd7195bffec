package dev.drover.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The port and the certificates with which {@code drover run} can open a gateway on loopback. */
public record SandboxGateway(int port, GatewayCertificates certificates) {
    public static SandboxGateway create(Path folder) {
        return new SandboxGateway(Ports.free(1).get(0), GatewayCertificates.create(folder));
    }

    public String url() {
        return "https://" + Ports.LOOPBACK + ":" + port;
    }

    /** The flags of {@code drover run}. */
    public List<String> flags() {
        List<String> flags = new ArrayList<>();
        properties().forEach((key, value) -> flags.addAll(List.of("--set", key + "=" + value)));
        return flags;
    }

    /** The same settings as environment variables, for a shell to source. */
    String toScript() {
        StringBuilder script = new StringBuilder("# Makes `drover run` open the sandbox's gateway.\n");
        properties()
                .forEach((key, value) -> script.append("export %s='%s'\n"
                        .formatted(key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_"), value.replace("'", "'\\''"))));
        return script.toString();
    }

    private Map<String, String> properties() {
        return new TreeMap<>(Map.of(
                "drover.gateway.port", Integer.toString(port),
                "drover.gateway.url", url(),
                "drover.gateway.ca", certificates.authority().toString(),
                "drover.gateway.tls-cert", certificates.certificate().toString(),
                "drover.gateway.tls-key", certificates.key().toString()));
    }
}
