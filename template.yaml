AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Shopwright, a store builder. Deploy it with infra/deploy.

Parameters:
  # infra/deploy fills in the first six.
  Packaging:
    Type: String
    AllowedValues: [Image, Zip]
    Default: Image
    Description: Zip holds the binaries alone, for a host that already has git, Node and PostgreSQL.
  WorkerCode:
    Type: String
    Default: shopwright-worker:latest
    Description: The worker's image, or the key of its zip in CodeBucket.
  BuilderCode:
    Type: String
    Default: shopwright-builder:latest
    Description: The builder's image, or the key of its zip in CodeBucket.
  CodeBucket:
    Type: String
    Default: unused-with-images
  Secret:
    Type: String
    Description: The ARN of a secret that holds the model keys and other settings, as one JSON object.
  SecretVersion:
    Type: String
    Default: ""
    Description: The functions read the secret as they start, so a change here restarts them.

  AllowedOrigins:
    Type: CommaDelimitedList
    Default: ""
    Description: Sites whose pages may call the API. The studio is served by the stack and needs none.
  AlarmEmail:
    Type: String
    Default: ""
    Description: Who hears of alarms. With none, subscribe to the AlarmTopic output yourself.
  JobConcurrency:
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
    Description: Jobs at once. Each may hold a worker and a builder; a new account has 10 in all.
  ChatConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: Requests and open streams at once. 0 reserves none, which is all that a new account allows.
  BuilderMemory:
    Type: Number
    Default: 3008
    MinValue: 2048
    MaxValue: 10240
    Description: In MB, with one core to each 1,769. A new account allows 3,008.
  Timeout:
    Type: Number
    Default: 900
    MinValue: 600
    MaxValue: 1800
    Description: The longest invocation, in seconds.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 7, 14, 30, 90, 365]

Conditions:
  UsesImages: !Equals [!Ref Packaging, Image]
  AllowsOtherOrigins: !Not [!Equals [!Join ["", !Ref AllowedOrigins], ""]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  CapsChat: !Not [!Equals [!Ref ChatConcurrency, "0"]]

Resources:
  # Data. All three outlive the stack.

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
      KeySchema:
        - { AttributeName: pk, KeyType: HASH }
        - { AttributeName: sk, KeyType: RANGE }
      TimeToLiveSpecification: { AttributeName: purge_at, Enabled: true }
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true }
      SSESpecification: { SSEEnabled: true }

  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: { SSEAlgorithm: AES256 }
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      CorsConfiguration:
        CorsRules:
          # For presigned URLs, whose signature is what admits a request.
          - { AllowedMethods: [GET, PUT], AllowedOrigins: ["*"], AllowedHeaders: ["*"] }
      LifecycleConfiguration:
        Rules:
          # Whatever expires here is made again when it is next needed.
          - { Id: snapshots, Status: Enabled, Prefix: snapshots/, ExpirationInDays: 30 }
          - { Id: builds, Status: Enabled, Prefix: builds/, ExpirationInDays: 14 }

  VaultKey:
    Type: AWS::KMS::Key
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: !Sub Seals the connection secrets of ${AWS::StackName}
      EnableKeyRotation: true

  # Queues. Lambda wants a visibility of at least its timeout, but no run waits that long: leases find the dead.

  JobsQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: !Ref Timeout
      RedrivePolicy: { deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: 10 }

  WatchdogQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: !Ref Timeout
      RedrivePolicy: { deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: 100 }

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  # Chat admits messages, drives turns and streams them. It checks keys and tokens itself.

  Chat:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: target/lambda/shopwright-chat/bootstrap.zip
      Runtime: provided.al2023
      Handler: bootstrap
      Role: !GetAtt ChatRole.Arn
      MemorySize: 512
      Timeout: !Ref Timeout
      ReservedConcurrentExecutions: !If [CapsChat, !Ref ChatConcurrency, !Ref AWS::NoValue]
      LoggingConfig: { LogGroup: !Ref ChatLogs }
      FunctionUrlConfig:
        AuthType: NONE
        InvokeMode: RESPONSE_STREAM
        Cors: !If
          - AllowsOtherOrigins
          - AllowOrigins: !Ref AllowedOrigins
            AllowMethods: ["*"]
            AllowHeaders: [authorization, content-type, mcp-protocol-version]
            ExposeHeaders: [retry-after, x-run-id, x-vercel-ai-ui-message-stream]
            MaxAge: 3600
          - !Ref AWS::NoValue
      Environment:
        Variables:
          SHOPWRIGHT_STACK: !Ref AWS::StackName
          SHOPWRIGHT_SECRET: !Ref Secret
          SHOPWRIGHT_SECRET_VERSION: !Ref SecretVersion
          SHOPWRIGHT_TABLE: !Ref Table
          SHOPWRIGHT_BUCKET: !Ref Bucket
          SHOPWRIGHT_VAULT_KEY: !GetAtt VaultKey.Arn
          SHOPWRIGHT_JOBS_QUEUE: !Ref JobsQueue
          SHOPWRIGHT_WATCHDOG_QUEUE: !Ref WatchdogQueue
          SHOPWRIGHT_BUILDER: !Ref Builder

  # The worker and the builder are plain functions, because SAM cannot choose a packaging by parameter.

  Worker:
    Type: AWS::Lambda::Function
    Properties:
      PackageType: !Ref Packaging
      Code: !If [UsesImages, { ImageUri: !Ref WorkerCode }, { S3Bucket: !Ref CodeBucket, S3Key: !Ref WorkerCode }]
      Runtime: !If [UsesImages, !Ref AWS::NoValue, provided.al2023]
      Handler: !If [UsesImages, !Ref AWS::NoValue, bootstrap]
      Role: !GetAtt WorkerRole.Arn
      MemorySize: 1024
      EphemeralStorage: { Size: 4096 }
      Timeout: !Ref Timeout
      # A run is a chain of messages far longer than the 16 at which Lambda would cut it. Its own limits end it.
      RecursiveLoop: Allow
      LoggingConfig: { LogGroup: !Ref WorkerLogs }
      Environment:
        Variables:
          SHOPWRIGHT_STACK: !Ref AWS::StackName
          SHOPWRIGHT_SECRET: !Ref Secret
          SHOPWRIGHT_SECRET_VERSION: !Ref SecretVersion
          SHOPWRIGHT_TABLE: !Ref Table
          SHOPWRIGHT_BUCKET: !Ref Bucket
          SHOPWRIGHT_VAULT_KEY: !GetAtt VaultKey.Arn
          SHOPWRIGHT_JOBS_QUEUE: !Ref JobsQueue
          SHOPWRIGHT_WATCHDOG_QUEUE: !Ref WatchdogQueue
          SHOPWRIGHT_BUILDER: !Ref Builder

  JobsTrigger:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Worker
      EventSourceArn: !GetAtt JobsQueue.Arn
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: { MaximumConcurrency: !Ref JobConcurrency }

  WatchdogTrigger:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref Worker
      EventSourceArn: !GetAtt WatchdogQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]

  Tick:
    Type: AWS::Events::Rule
    Properties:
      ScheduleExpression: rate(1 minute)
      Targets: [{ Id: worker, Arn: !GetAtt Worker.Arn }]

  TickPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref Worker
      Action: lambda:InvokeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt Tick.Arn

  # Project code runs here and nowhere else. No two projects share an execution environment.

  Builder:
    Type: AWS::Lambda::Function
    Properties:
      PackageType: !Ref Packaging
      Code: !If [UsesImages, { ImageUri: !Ref BuilderCode }, { S3Bucket: !Ref CodeBucket, S3Key: !Ref BuilderCode }]
      Runtime: !If [UsesImages, !Ref AWS::NoValue, provided.al2023]
      Handler: !If [UsesImages, !Ref AWS::NoValue, bootstrap]
      Role: !GetAtt BuilderRole.Arn
      TenancyConfig: { TenantIsolationMode: PER_TENANT }
      MemorySize: !Ref BuilderMemory
      EphemeralStorage: { Size: 10240 }
      # Under the least that Timeout allows, so that the worker outlives a build and reports it.
      Timeout: 540
      RecursiveLoop: Allow
      LoggingConfig: { LogGroup: !Ref BuilderLogs }

  # Roles. The tests hold every call that a function makes against these.

  StoragePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action:
              - dynamodb:GetItem
              - dynamodb:Query
              - dynamodb:PutItem
              - dynamodb:DeleteItem
              - dynamodb:ConditionCheckItem
            Resource: !GetAtt Table.Arn
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
            Resource: !Sub ${Bucket.Arn}/*
          # Without this, S3 answers 403 and not 404 for an object that is missing.
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt Bucket.Arn
          - Effect: Allow
            Action: sqs:SendMessage
            Resource: [!GetAtt JobsQueue.Arn, !GetAtt WatchdogQueue.Arn]
          - Effect: Allow
            Action: [kms:GenerateDataKey, kms:Decrypt]
            Resource: !GetAtt VaultKey.Arn
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Ref Secret

  ChatRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: sts:AssumeRole, Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns: [!Ref StoragePolicy]
      Policies:
        - PolicyName: chat
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ChatLogs.Arn

  WorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: sts:AssumeRole, Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns: [!Ref StoragePolicy]
      Policies:
        - PolicyName: worker
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt WorkerLogs.Arn
              - Effect: Allow
                Action:
                  - sqs:ReceiveMessage
                  - sqs:DeleteMessage
                  - sqs:ChangeMessageVisibility
                  - sqs:GetQueueAttributes
                Resource: [!GetAtt JobsQueue.Arn, !GetAtt WatchdogQueue.Arn]
              - Effect: Allow
                Action: lambda:InvokeFunction
                Resource: !GetAtt Builder.Arn

  # Project code can read this role's keys, so it can do nothing but log.
  BuilderRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: sts:AssumeRole, Principal: { Service: lambda.amazonaws.com } }]
      Policies:
        - PolicyName: builder
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt BuilderLogs.Arn

  # Logs and alarms.

  ChatLogs:
    Type: AWS::Logs::LogGroup
    Properties: { LogGroupName: !Sub "/${AWS::StackName}/chat", RetentionInDays: !Ref LogRetentionDays }

  WorkerLogs:
    Type: AWS::Logs::LogGroup
    Properties: { LogGroupName: !Sub "/${AWS::StackName}/worker", RetentionInDays: !Ref LogRetentionDays }

  BuilderLogs:
    Type: AWS::Logs::LogGroup
    Properties: { LogGroupName: !Sub "/${AWS::StackName}/builder", RetentionInDays: !Ref LogRetentionDays }

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: { TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail }

  DeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The worker could not handle a message, however often it tried. Its log says why.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName }]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  BacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job has waited or run for ten minutes. Raise JobConcurrency, or the account's quota.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{ Name: QueueName, Value: !GetAtt JobsQueue.QueueName }]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 600
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

Outputs:
  Url:
    Description: The API and the studio.
    Value: !GetAtt ChatUrl.FunctionUrl
  Worker:
    Value: !Ref Worker
  AlarmTopic:
    Value: !Ref AlarmTopic
