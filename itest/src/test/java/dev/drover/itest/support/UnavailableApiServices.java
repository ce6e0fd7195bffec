package dev.drover.itest.support;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/** Builds APIServices whose Service has no server behind it, so that no connection is ever made for them. */
public final class UnavailableApiServices {
    private UnavailableApiServices() {}

    public static ObjectRef of(String version, String group) {
        return new ObjectRef("apiregistration.k8s.io/v1", "APIService", "", version + "." + group);
    }

    public static String body(ObjectRef apiService, ObjectRef service) {
        String[] versionAndGroup = apiService.name().split("\\.", 2);
        return """
                spec:
                  version: %s
                  group: %s
                  groupPriorityMinimum: 100
                  versionPriority: 100
                  service: {namespace: %s, name: %s}
                """.formatted(versionAndGroup[0], versionAndGroup[1], service.namespace(), service.name());
    }

    /** Waits until the server's own controller has marked the APIService as unavailable. */
    public static void awaitUnavailable(TestCluster cluster, ObjectRef apiService) {
        eventually(() -> assertThat(cluster.get(apiService)
                        .at("/status/conditions/0/status")
                        .asText())
                .as("the availability of %s on %s", apiService, cluster)
                .isEqualTo("False"));
    }
}
