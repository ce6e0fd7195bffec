package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/** APIServices whose Service has no server behind it, so that nothing is ever dialled for them. */
final class ApiServices {
    private ApiServices() {}

    static Ref of(String version, String group) {
        return new Ref("apiregistration.k8s.io/v1", "APIService", "", version + "." + group);
    }

    static String body(Ref apiService, Ref service) {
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

    /** Waits until the server's own controller has found that it is unavailable. */
    static void awaitUnavailable(Site site, Ref apiService) {
        eventually(() -> assertThat(
                        site.get(apiService).at("/status/conditions/0/status").asText())
                .as("the availability of %s on %s", apiService, site)
                .isEqualTo("False"));
    }
}
