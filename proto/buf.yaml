version: v2
lint:
  use:
    - STANDARD
    - COMMENT_SERVICE
    - COMMENT_RPC
breaking:
  use:
    - FILE
  # These follow from the package's name, and a test holds them to it.
  except:
    - FILE_SAME_CSHARP_NAMESPACE
    - FILE_SAME_GO_PACKAGE
    - FILE_SAME_JAVA_PACKAGE
    - FILE_SAME_SWIFT_PREFIX
