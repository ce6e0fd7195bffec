# For TransformIT. The label "fate" says what this route does to a copy.
- route:
    from:
      uri: direct:drover-transform
      steps:
        - setHeader: {name: Fate, simple: "${body[metadata]?.get('labels')?.get('fate')}"}
        - choice:
            when:
              - simple: "${header.Fate} == 'throw'"
                steps:
                  - throwException: {exceptionType: java.lang.IllegalStateException, message: "cannot stand ${body}"}
              - simple: "${header.Fate} == 'rename'"
                steps:
                  - script: {simple: "${body[metadata].put('name', 'renamed')}"}
              - simple: "${header.Fate} == 'stamp'"
                steps:
                  - setHeader:
                      name: All
                      simple: ${header.DroverEdge} ${header.DroverKind} ${header.DroverNamespace} ${header.DroverName}
                  - script: {simple: "${body[data].put('seen', ${header.All})}"}
