package dev.drover.core.team;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;

/** What an EdgeGrant lets a team do in its namespace on an edge: a ClusterRole, and a Pod Security level. */
public record TeamRights(String clusterRole, PodSecurityLevel podSecurity) {
    /** Reads an EdgeGrant's spec, or what {@link #toJson} wrote. A level that is not known counts as the strictest. */
    public static TeamRights read(JsonNode fields) {
        String level = fields.path("podSecurity").asText(PodSecurityLevel.BASELINE.text());
        return new TeamRights(
                fields.path("clusterRole").asText("edit"),
                PodSecurityLevel.parse(level).orElse(PodSecurityLevel.RESTRICTED));
    }

    public ObjectNode toJson() {
        return Json.object().put("clusterRole", clusterRole).put("podSecurity", podSecurity.text());
    }

    /** The value of {@link Teams#ROLE_ANNOTATION}. A role's name can be too long for a cached annotation. */
    public String roleDigest() {
        return new CanonicalJson(clusterRole).hash();
    }
}
