package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.Reply;
import dev.drover.model.Marks;
import java.util.Optional;

/** The CRD of another project's kind, which Drover installs only where nothing else has. */
record BorrowedDefinition(Installer installer, JsonNode definition) {
    private static final int ATTEMPTS = 10;

    /** What to say of one that was not installed. */
    static String remark(String kind) {
        return "Left the " + kind + " CRD as it is, since something else manages it";
    }

    /** Returns false if the definition is another's. The write names the version seen, so it can hit no other. */
    boolean install() {
        ObjectNode wanted = definition.deepCopy();
        for (int attempt = 1; ; attempt++) {
            Optional<ObjectNode> found = installer.hub().find(Manifests.path(wanted));
            if (found.isPresent() && !isOurs(found.get())) {
                return false;
            }

            String version = found.map(
                            crd -> crd.at("/metadata/resourceVersion").asText())
                    .orElse(Installer.NO_VERSION);
            wanted.withObjectProperty("metadata").put("resourceVersion", version);
            Reply reply = installer.send(wanted);
            if (!reply.isConflict() || attempt == ATTEMPTS) {
                installer.require(reply);
                return true;
            }
        }
    }

    /** Whoever replaces the schema takes it from its manager, even if the label stays. */
    private static boolean isOurs(JsonNode definition) {
        return !Marks.label(definition, Marks.INSTALLED).isEmpty()
                && definition
                        .at("/metadata/managedFields")
                        .valueStream()
                        .filter(entry -> entry.path("manager").asText().equals(Marks.MANAGER))
                        .anyMatch(entry -> entry.at("/fieldsV1/f:spec").has("f:versions"));
    }
}
