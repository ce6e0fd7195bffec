package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerImagesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spec: {initContainers: [{image: i}], containers: [{image: a}, {image: b}, {image: a}]} | a b i
            spec: {jobTemplate: {spec: {template: {spec: {containers: [{image: a}]}}}}}            | a
            spec: {image: operand}                                                                 | operand
            spec: {properties: {containers: {items: {image: schema}}}, image: {tag: x}}            | ''
            {kind: Secret, stringData: {spec: x, image: hunter2}}                                  | ''
            """)
    void itFindsTheImagesInTheSpecOfAnyKindAndNowhereElse(String object, String expected) {
        assertThat(String.join(" ", ContainerImages.of(CanonicalJson.of(Fixtures.yaml(object)))))
                .isEqualTo(expected);
    }
}
