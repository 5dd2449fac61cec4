<?xml version="1.0" encoding="utf-8"?>
<!-- What initcheck reports from within NVIDIA's libraries, in calls whose results the tests check. -->
<ComputeSanitizerOutput>
  <!-- cuSOLVER, in geqrf and gesvd. The matrices that it is given are whole copies. -->
  <record>
    <kind>Initcheck</kind>
    <what><text>Uninitialized __global__ memory read.*</text></what>
    <hostStack>
      <frame><module>.*libcuda.so.*</module></frame>
      <frame><module>.*libcusolver.*</module></frame>
    </hostStack>
  </record>
  <record>
    <kind>InitcheckApiError</kind>
    <what><text>Host API uninitialized memory access</text></what>
    <hostStack>
      <saveLocation>error</saveLocation>
      <frame><module>.*libcuda.so.*</module></frame>
      <frame><module>.*libcusolver.*</module></frame>
    </hostStack>
  </record>
  <!-- cuBLAS and cuDNN, as they add up the parts of a float16 sum that they split. -->
  <record>
    <kind>Initcheck</kind>
    <what><text>Uninitialized __global__ memory read.*</text></what>
    <where><func>.*splitKreduce_kernel.*</func></where>
    <hostStack>
      <frame><module>.*libcuda.so.*</module></frame>
      <frame><module>.*libcublasLt.*</module></frame>
    </hostStack>
  </record>
  <record>
    <kind>Initcheck</kind>
    <what><text>Uninitialized __global__ memory read.*</text></what>
    <where><func>.*reduce_wgrad_nchw_helper.*</func></where>
    <hostStack>
      <frame><module>.*libcuda.so.*</module></frame>
      <frame><module>.*libcudnn.*</module></frame>
    </hostStack>
  </record>
</ComputeSanitizerOutput>
