package dev.drover.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Ownership;
import dev.drover.kube.http.ApiResponse;
import java.util.Optional;

/** Installs the CRD of another project's kind, unless something other than Drover manages that CRD on the hub. */
record ThirdPartyCrd(HubInstaller installer, JsonNode definition) {
    private static final int ATTEMPTS = 10;

    /** The line to print for a CRD that was left alone. */
    static String remark(String kind) {
        return "Left the " + kind + " CRD as it is, since something else manages it";
    }

    /** Returns false if something else manages the CRD. The write is conditional on the version that was read. */
    boolean install() {
        ObjectNode wanted = definition.deepCopy();
        for (int attempt = 1; ; attempt++) {
            Optional<ObjectNode> found = installer.hub().find(BundledManifests.path(wanted));
            if (found.isPresent() && !isOurs(found.get())) {
                return false;
            }

            String version = found.map(
                            crd -> crd.at("/metadata/resourceVersion").asText())
                    .orElse(HubInstaller.NO_VERSION);
            wanted.withObjectProperty("metadata").put("resourceVersion", version);
            ApiResponse response = installer.send(wanted);
            if (!response.isConflict() || attempt == ATTEMPTS) {
                installer.require(response);
                return true;
            }
        }
    }

    /** Whoever replaces the schema becomes its field manager, even if Drover's label stays. */
    private static boolean isOurs(JsonNode definition) {
        return !Ownership.label(definition, Ownership.INSTALLED).isEmpty()
                && definition
                        .at("/metadata/managedFields")
                        .valueStream()
                        .filter(entry -> entry.path("manager").asText().equals(Ownership.MANAGER))
                        .anyMatch(entry -> entry.at("/fieldsV1/f:spec").has("f:versions"));
    }
}
